"""A simulated LMS on loopback.

lti1p3platform makes its logins and launches, and checks tokens, deep links and access to services.
It has no registration or pages, and takes any score, so the rest is ours: the rules that Moodle
was seen to have, and those that Canvas documents.
"""

import json
import re
import threading
from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime
from functools import cache
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

import jwt
from jwcrypto.jwk import JWK
from lti1p3platform.ltiplatform import LTI1P3PlatformConfAbstract
from lti1p3platform.message_launch import LTIAdvantageMessageLaunchAbstract
from lti1p3platform.oidc_login import OIDCLoginAbstract
from lti1p3platform.registration import Registration
from lti1p3platform.request import Request

SPEC = "https://purl.imsglobal.org/spec"
CLAIM = f"{SPEC}/lti/claim/"
TOOL = f"{SPEC}/lti-tool-configuration"
MEMBERSHIP = "http://purl.imsglobal.org/vocab/lis/v2/membership"
LEARNER, INSTRUCTOR = [f"{MEMBERSHIP}#Learner"], [f"{MEMBERSHIP}#Instructor"]
ASSISTANT = [*INSTRUCTOR, f"{MEMBERSHIP}/Instructor#TeachingAssistant"]


@cache
def key_pair(name):
    """The private key is not given as text, which would be checked again at each signature."""
    key = JWK.generate(kty="RSA", size=2048)
    return key.get_op_key("sign"), key.export_to_pem().decode()


class _Configuration(LTI1P3PlatformConfAbstract):
    def init_platform_config(self, registration):
        self._registration = registration

    def get_registration_by_params(self):
        return self._registration


class _Login(OIDCLoginAbstract):
    def set_lti_message_hint(self, hint):
        self._lti_message_hint = hint

    def get_redirect(self, url):
        return url


class _Query(Request):
    def build_metadata(self, query):
        return {"get_data": query}


class _Launch(LTIAdvantageMessageLaunchAbstract):
    def render_launch_form(self, launch_data):
        return launch_data


class Refused(Exception):
    pass


def require(condition, status, message):
    if not condition:
        raise Refused(status, message)


@dataclass
class Activity:
    course: str
    item: dict
    # By user, the last score that was taken.
    scores: dict = field(default_factory=dict)
    attempts_used: Counter = field(default_factory=Counter)


class LMS:
    def __init__(self, kind, tool, *, host="127.0.0.1", client_id="client-1"):
        self.kind, self.tool, self.client_id = kind, tool, client_id
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.lms = self
        self.url = f"http://{host}:{self._server.server_port}"
        self.issuer = "https://canvas.instructure.com" if kind == "canvas" else self.url
        # By course and then by user.
        self.people, self.activities = {}, {}
        self.requests, self.registered = [], []
        # By the start of a path: a status, or "silence".
        self.faults, self.offers, self.closing = {}, {}, threading.Event()
        self.registration = Registration().set_iss(self.issuer).set_client_id(client_id)
        self.registration.set_deployment_id("1").set_oidc_login_url(f"{tool}/lti/login/")
        self.registration.set_launch_url(f"{tool}/lti/launch/")
        self.registration.set_deeplink_launch_url(f"{tool}/lti/pick/")
        self.registration.set_tool_key_set_url(f"{tool}/lti/keys/")
        self.use_key(client_id)
        self.library = _Configuration(registration=self.registration)
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    def close(self):
        self.closing.set()
        self._server.shutdown()
        self._server.server_close()

    def use_key(self, name):
        private, public = key_pair(name)
        self.registration.set_platform_private_key(private).set_platform_public_key(public)
        self.registration.get_kid = lambda: Registration.get_jwk(public)["kid"]

    @property
    def details(self):
        return {
            "name": self.kind.capitalize(),
            "issuer": self.issuer,
            "client_id": self.client_id,
            "login_url": f"{self.url}/auth",
            "token_url": f"{self.url}/token",
            "keys_url": f"{self.url}/keys",
        }

    def enrol(self, user, roles=LEARNER, course="c1", **about):
        named = {"given_name": user.capitalize(), "family_name": "Example"}
        self.people.setdefault(course, {})[user] = {"roles": roles, **named, **about}

    def add_activity(self, item, course="c1"):
        self.activities[name := f"a{len(self.activities) + 1}"] = Activity(course, item)
        return name

    def grades(self, activity="a1"):
        scores = self.activities[activity].scores.items()
        return {u: (s["scoreGiven"], s["scoreMaximum"]) for u, s in scores if "scoreGiven" in s}

    def count(self, path):
        return sum(path in each for each in self.requests)

    def login_url(self, user, place):
        """`place` is an activity to open, or a course to pick one for."""
        login = _Login(None, self.library)
        login.set_lti_message_hint(place)
        if place not in self.activities:
            login.set_deeplinking_launch_url()
        return login.initiate_login(user)

    def launch(self, query, claims=None):
        """The form that the browser is to post. A claim of None is left out."""
        user, place = query["login_hint"], query["lti_message_hint"]
        wanted = {"scope": "openid", "response_type": "id_token", "response_mode": "form_post"}
        assert query.items() >= {**wanted, "prompt": "none"}.items()
        assert query["redirect_uri"] == f"{self.tool}/lti/launch/"
        activity = self.activities.get(place)
        course = activity.course if activity else place
        about = dict(self.people[course][user])
        launch = _Launch(_Query(query), self.library)
        launch.set_user_data(user, about.pop("roles"))
        launch.set_extra_claims(about)
        launch.set_launch_context_claim(course, context_title=f"Course {course}")
        launch.set_nrps(f"{self.url}/roster/{course}")
        launch.set_ags(f"{self.url}/columns/{course}", activity and self._column(place), False)
        if activity:
            launch.set_resource_link_claim(place, title=activity.item.get("title"))
            launch.set_custom_parameters_claim(activity.item.get("custom", {}))
        else:
            launch.set_dl(f"{self.url}/picked/{course}", extra_data=f"for {course}")
        form = launch.lti_launch()
        if claims:
            changed = jwt.decode(form["id_token"], options={"verify_signature": False}) | claims
            kept = {name: value for name, value in changed.items() if value is not None}
            form["id_token"] = self.registration.platform_encode_and_sign(kept)
        return form

    def _column(self, name):
        return f"{self.url}/column/{name}" + ("?type_id=1" if self.kind == "moodle" else "")

    def picked(self, token, course="c1"):
        (item,) = self.library.validate_deeplinking_resp({"JWT": token})
        claims = self.library.tool_validate_and_decode(token)
        assert (claims["iss"], claims["aud"]) == (self.client_id, self.issuer)
        assert claims[f"{SPEC}/lti-dl/claim/data"] == f"for {course}"
        assert (claims[f"{CLAIM}deployment_id"], bool(claims["nonce"])) == ("1", True)
        assert all(isinstance(value, str) for value in item["custom"].values())
        return self.add_activity(item, course)


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.lms, url = self.server.lms, urlsplit(self.path)
        self.query, self.extra = dict(parse_qsl(url.query)), {}
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        self.lms.requests.append(self.path)
        name, *rest = url.path.strip("/").split("/")
        fault = next((f for start, f in self.lms.faults.items() if self.path.startswith(start)), 0)
        if fault == "silence":
            self.lms.closing.wait()
            return
        try:
            require(not fault, fault, "Out of order")
            require("python" not in self.headers["User-Agent"].lower(), 403, "Who is this?")
            status, reply = 200, getattr(self, f"serve_{name}", lambda: "")(*rest)
        except Refused as refusal:
            status, reply = refusal.args[0], {"errors": {"message": refusal.args[1]}}
        is_page = isinstance(reply, str)
        self.send_response(status)
        self.send_header("Content-Type", "text/html" if is_page else "application/json")
        for header in self.extra.items():
            self.send_header(*header)
        self.end_headers()
        self.wfile.write((reply if is_page else json.dumps(reply)).encode())

    do_POST = do_GET

    def log_message(self, *args):
        pass

    @property
    def bearer(self):
        return self.headers.get("Authorization", "").removeprefix("Bearer ")

    def check_scope(self, scope):
        try:
            is_allowed = self.lms.library.validate_token(self.bearer, [f"{SPEC}/{scope}"])
        except jwt.PyJWTError:
            is_allowed = False
        require(is_allowed, 401, "Invalid token")

    def serve_keys(self):
        return self.lms.library.get_jwks()

    def serve_configuration(self):
        lms = self.lms
        require(lms.kind == "moodle" or self.bearer == "once", 401, "No token")
        return {
            "issuer": lms.issuer,
            "authorization_endpoint": f"{lms.url}/auth",
            "token_endpoint": f"{lms.url}/token",
            "jwks_uri": f"{lms.url}/keys",
            "registration_endpoint": f"{lms.url}/register",
            f"{SPEC}/lti-platform-configuration": {"product_family_code": lms.kind},
            **lms.offers,
        }

    def serve_register(self):
        require(self.bearer == "once" and not self.lms.registered, 401, "token_already_used")
        tool = json.loads(self.body)
        needed = ("initiate_login_uri", "redirect_uris", "client_name", "jwks_uri", "scope", TOOL)
        require(all(tool.get(name) for name in needed), 400, "missing attribute")
        require(tool["token_endpoint_auth_method"] == "private_key_jwt", 400, "wrong method")
        self.lms.registered.append(tool)
        return tool | {"client_id": self.lms.client_id, TOOL: tool[TOOL] | {"deployment_id": "1"}}

    def serve_token(self):
        form, lms = dict(parse_qsl(self.body)), self.lms
        claims = lms.library.tool_validate_and_decode(form["client_assertion"])
        require(claims["aud"] == f"{lms.url}/token", 400, "Wrong audience")
        require(claims["iss"] == claims["sub"] == lms.client_id, 400, "invalid_client")
        require(claims["jti"] and claims["exp"] > claims["iat"], 400, "invalid_request")
        return lms.library.get_access_token(form)

    def serve_roster(self, course):
        self.check_scope("lti-nrps/scope/contextmembership.readonly")
        require("membershipcontainer" in self.headers["Accept"], 406, "Wrong type")
        members = [{"user_id": user, **about} for user, about in self.lms.people[course].items()]
        if self.lms.kind == "moodle":
            for each in members:
                each["roles"] = [re.sub(f"{MEMBERSHIP}#", "", role) for role in each["roles"]]
            return {"members": members}
        start = int(self.query.get("From", 0))
        if members[start + 50 :]:
            self.extra["Link"] = f'<{self.lms.url}/roster/{course}?From={start + 50}>; rel="next"'
        return {"members": members[start : start + 50]}

    def serve_columns(self, course):
        self.check_scope("lti-ags/scope/lineitem.readonly")
        return [
            {"id": self.lms._column(name), "resourceLinkId": name, **each.item["lineItem"]}
            for name, each in self.lms.activities.items()
            if each.course == course and "lineItem" in each.item
        ]

    def serve_column(self, name, service=""):
        self.check_scope("lti-ags/scope/score")
        is_moodle = self.lms.kind == "moodle"
        require(service == "scores" and ("type_id" in self.query) == is_moodle, 404, "No route")
        require(self.headers["Content-Type"].endswith("lis.v1.score+json"), 415, "Wrong type")
        activity, score = self.lms.activities[name], json.loads(self.body)
        user, at = score["userId"], datetime.fromisoformat(score["timestamp"])
        is_student = self.lms.people[activity.course].get(user, {}).get("roles") == LEARNER
        require(is_student, 400 if is_moodle else 422, "Not a student of this course")
        require(at.tzinfo and "." in score["timestamp"], 400, "Bad timestamp")
        if last := activity.scores.get(user):
            before = datetime.fromisoformat(last["timestamp"])
            require(not is_moodle or int(at.timestamp()) > int(before.timestamp()), 409, "Stale")
            require(at > before, 400, "Older than the result")
        if "scoreGiven" in score:
            require(0 <= score["scoreGiven"] <= score["scoreMaximum"] > 0, 400, "Bad score")
            require(score["gradingProgress"] == "FullyGraded", 400, "Would not be shown")
        extension = score.get("https://canvas.instructure.com/lti/submission", {})
        if not is_moodle and extension.get("new_submission", True):
            require(not activity.attempts_used[user], 422, "Out of attempts")
            activity.attempts_used[user] += 1
        activity.scores[user] = score
        return {}

    # The rest is for a browser.

    def serve_frame(self):
        return f'<iframe src="{escape(self.query["src"])}" width="100%" height="95%"></iframe>' + (
            "<script>onmessage = ({data}) => document.body.textContent = data.subject</script>"
        )

    def serve_auth(self):
        form = self.lms.launch(self.query)
        action = form.pop("launch_url")
        fields = "".join(f'<input type="hidden" name="{n}" value="{v}">' for n, v in form.items())
        sending = "<script>document.forms[0].submit()</script>"
        return f'<form method="post" action="{action}">{fields}</form>{sending}'

    def serve_picked(self, course):
        name = self.lms.picked(dict(parse_qsl(self.body))["JWT"], course)
        return f"<p>Added {escape(self.lms.activities[name].item['title'])}</p>"


def registration_query(lms):
    return urlencode(
        {"openid_configuration": f"{lms.url}/configuration", "registration_token": "once"}
    )
