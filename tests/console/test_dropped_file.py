from tests.support.documents import docx, ids, paragraph
from tests.support.proxies import EMAIL

BYTES = {"content-type": "application/octet-stream", "x-name": "a%20b.docx"}


def test_a_file_is_shown_before_and_after_and_leaves_no_trace(serve, provider):
    proxy = serve()

    def drop(data, team="default", headers=BYTES):
        return proxy.http.post(f"/console/api/file?team={team}", content=data, headers=headers)

    shown = drop(docx(paragraph(EMAIL))).json()

    assert (shown["before"], shown["hidden"]) == ([{"text": EMAIL}], {"email": 1})
    assert ids(shown["after"][0]["text"]) == "<e_001>"
    assert (provider.received, proxy.records("request")) == ([], [])
    assert "labelled as an Office file" in drop(b"%PDF-").json()["error"]["message"]
    assert drop(b"a", team="nobody").status_code == 400
    assert drop(b"a", headers={"content-type": "text/plain"}).status_code == 415
