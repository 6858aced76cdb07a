"""People on a real Label Studio, played through its HTTP API with their own accounts."""

import httpx

from qa_audit.labelstudio.replay import Answer

PASSWORD = "a-password-for-tests"
# Shared, since a client that makes its own spends 40 ms on loading certificates.
_TLS = httpx.create_ssl_context()


def client(url="", headers=None):
    return httpx.Client(base_url=url, headers=headers, timeout=120, trust_env=False, verify=_TLS)


def post_form(http, url, **form):
    http.get(url)
    return http.post(url, data={**form, "csrfmiddlewaretoken": http.cookies["csrftoken"]})


def sign_up(invite_url, email):
    http = client(invite_url.partition("/user/")[0])
    reply = post_form(http, invite_url, email=email, password=PASSWORD)
    # Tests share a server in any order, and an account whose link was opened cannot sign up.
    assert reply.is_redirect, f"If another test opens the link of {email}, give it its own address."
    return Account(http)


def log_in(url, email, password=PASSWORD):
    http = client(url)
    assert post_form(http, "/user/login/", email=email, password=password).is_redirect
    return Account(http)


def follow(link):
    """Open a personal link on a new device."""
    http = client(link.partition("/link/")[0])
    assert http.get(link).is_redirect
    return Account(http)


class Account:
    def __init__(self, http):
        self.http = http

    def call(self, method, path, **body):
        csrf = self.http.cookies.get("csrftoken")
        headers = {"X-CSRFToken": csrf} if csrf else {}
        response = self.http.request(method, path, json=body or None, headers=headers)
        response.raise_for_status()
        return response.json() if response.content else None

    def next_task(self, project):
        """What the queue offers, or None at its end."""
        response = self.http.post(f"/api/dm/actions/?id=next_task&project={project}", json={})
        return None if response.status_code == 404 else response.raise_for_status().json()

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
        self.people, self._access_token = {}, None
        super().__init__(client(url, {"Authorization": f"Token {token}"}))

    def person(self, email):
        """Someone who signed up with the invitation and a password."""
        if email not in self.people:
            invitation = self.url + self.call("GET", "/api/invite")["invite_url"]
            self.people[email] = sign_up(invitation, email)
        return self.people[email]

    def access_token(self):
        """The coordinator's personal access token. An account can make only one."""
        if self._access_token is None:
            self._access_token = self.call("POST", "/api/token/")["token"]
        return self._access_token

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
