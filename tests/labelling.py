"""People on a real Label Studio, played through its HTTP API with their own accounts."""

import httpx

from qa_audit.labelstudio.replay import Answer, sign_up

PASSWORD = "a-password-for-tests"


class Account:
    def __init__(self, http):
        self.http = http

    def call(self, method, path, **body):
        csrf = self.http.cookies.get("csrftoken")
        headers = {"X-CSRFToken": csrf} if csrf else {}
        response = self.http.request(method, path, json=body or None, headers=headers)
        response.raise_for_status()
        return response.json() if response.content else None

    def tasks(self, project):
        path = f"/api/projects/{project}/export?exportType=JSON&download_all_tasks=true"
        return sorted(self.call("GET", path), key=lambda task: task["id"])

    def label(self, task, label, seconds=None, **detail):
        result = Answer(label, **detail).result()
        path = f"/api/tasks/{task['id']}/annotations/"
        return self.call("POST", path, result=result, lead_time=seconds)["id"]

    def relabel(self, annotation, label):
        self.call("PATCH", f"/api/annotations/{annotation}/", result=Answer(label).result())

    def skip(self, task):
        self.call("POST", f"/api/tasks/{task['id']}/annotations/", result=[], was_cancelled=True)

    def draft(self, task, label):
        self.call("POST", f"/api/tasks/{task['id']}/drafts", result=Answer(label).result())


class Studio(Account):
    """The server, as its coordinator."""

    def __init__(self, url, token):
        self.url, self.token = url, token
        self.people = {}
        super().__init__(self._http({"Authorization": f"Token {token}"}))

    def _http(self, headers=None):
        return httpx.Client(base_url=self.url, headers=headers, timeout=120, trust_env=False)

    def person(self, email):
        if email not in self.people:
            sign_up(self.url + self.call("GET", "/api/invite")["invite_url"], email, PASSWORD)
            http = self._http()
            http.get("/user/login/")
            form = {"email": email, "password": PASSWORD}
            http.post(
                "/user/login/", data={**form, "csrfmiddlewaretoken": http.cookies["csrftoken"]}
            )
            self.people[email] = Account(http)
        return self.people[email]

    def user_id(self, email):
        return self.person(email).call("GET", "/api/current-user/whoami")["id"]

    def projects_after(self, last):
        """The ids of the projects that were made after the one with this id."""
        found = self.call("GET", "/api/projects/?page_size=100&ordering=-id&include=id")["results"]
        return sorted(project["id"] for project in found if project["id"] > last)

    def last_project(self):
        return max(self.projects_after(0), default=0)

    def items(self, project):
        return [task["data"]["item_id"] for task in self.tasks(project)]
