from qa_audit.cli.main import main

main()
