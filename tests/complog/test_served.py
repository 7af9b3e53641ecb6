import json

import pytest

ROUTE = "/v1/complog/query"


@pytest.mark.parametrize(
    ("program", "cause"),
    [
        ("n(z). n(X) -> n(s(X)).", "grounding"),
        ("f(" * 10_000, "nested"),
        ("#script (python)\nimport os\n#end.", "line 2, column 1"),
        ("'\ud800'.", "UTF-8"),
    ],
    ids=["endless", "deep", "script", "half a character"],
)
def test_a_refused_program_leaves_the_service_answering(stack, program, cause):
    body = json.dumps({"program": program, "goals": ["a"]})
    refused = stack.http.post(ROUTE, content=body, headers={"Content-Type": "application/json"})
    assert refused.is_client_error
    assert cause in refused.json()["detail"]

    reply = stack.http.post(ROUTE, json={"program": "4 :: a. 12 :: #b.", "goals": ["a"]}).json()
    fixed = ("world_complexity", "description_complexity", "unexpectedness", "ex_ante")
    assert [reply[name] for name in fixed] == [None, 4, None, None]
