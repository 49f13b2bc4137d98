"""The API of the policy."""

from pydantic import Field

from checkback.http.endpoints import Call, Endpoints
from checkback.http.errors import ApiError, invalid
from checkback.policy.policy import Policy
from checkback.policy.store import PolicyConflict, PolicyError

routes = Endpoints()

_MOST_WARNINGS = 10


class PolicyChange(Policy):
    """Any of the policy's keys. Those left out stay as they are."""

    # `PolicyStore` validates these two, once `#name` has been turned into an id.
    allowed_destinations: list[str] = Field(default_factory=list)
    quiet_hours_exempt: list[str] = Field(default_factory=list)


@routes.add("GET", "/api/admin/policy", "admin")
async def get_policy(call: Call) -> Policy:
    """The policy. The `ETag` header holds its version, and `Checkback-Warning` any doubts."""
    policy = await call.runtime.policy.refresh()
    call.headers["ETag"] = f'"{call.runtime.policy.version}"'
    if doubts := call.runtime.policy.doubts[:_MOST_WARNINGS]:
        # A header, since clients send the body back as a change.
        words = " ".join(map(str, doubts))
        call.headers["Checkback-Warning"] = words.encode("unicode_escape").decode()[:4000]
    return policy


@routes.add("PATCH", "/api/admin/policy", "admin")
async def change_policy(call: Call, body: PolicyChange) -> Policy:
    """Change some keys. With `If-Match`, only if nobody else has changed any since."""
    expected = call.request.headers.get("If-Match", "").strip('"')
    if expected and not (expected.isdecimal() and len(expected) < 18):
        raise invalid("If-Match must be the ETag of an earlier answer.")
    try:
        await call.runtime.policy.update(
            body.model_dump(exclude_unset=True),
            actor=call.caller.person,
            if_version=int(expected) if expected else None,
        )
    except PolicyConflict as error:
        raise ApiError(412, "policy_changed", str(error)) from None
    except PolicyError as error:
        raise invalid(error) from None
    return await get_policy(call)
