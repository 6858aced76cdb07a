from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = (("qa_audit_portal", "0001_initial"),)
    operations = (
        migrations.AddField("grant", "words", models.JSONField(default=dict)),
        migrations.AddField("grant", "practice", models.JSONField(default=dict)),
        migrations.AddField("grant", "opened_by", models.IntegerField(null=True)),
    )
