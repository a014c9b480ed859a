//! Nobody else gets in.

use super::*;

#[test]
fn only_the_printed_address_from_its_own_origin_is_served() {
    let scratch = Scratch::new();
    let served = Served::sample(&scratch);
    let (origin, token) = served.address.trim_end_matches('/').rsplit_once('/').unwrap();
    let get = |path: &str, headers: &[(&str, &str)]| {
        let request = served.agent.get(format!("{origin}{path}"));
        headers
            .iter()
            .fold(request, |request, (name, value)| request.header(*name, *value))
            .call()
            .unwrap()
    };
    let wrong = "0".repeat(token.len());
    for path in
        ["/", "/api/session", "//api/session", &format!("/{wrong}/"), &format!("/{}/", &token[1..])]
    {
        assert_eq!(get(path, &[]).status(), 403, "{path}");
    }
    let path = format!("/{token}/api/session");
    for header in [
        ("Host", "treebank.example"),
        ("Host", "localhost.example"),
        ("Origin", "http://treebank.example"),
        ("Origin", "http://127.0.0.1"),
        ("Origin", "null"),
    ] {
        assert_eq!(get(&path, &[header]).status(), 403, "{header:?}");
    }
    assert_eq!(get(&path, &[("Origin", origin)]).status(), 200);
    assert_eq!(get(&path, &[("Host", "localhost:8000")]).status(), 200);
    let page = get(&format!("/{token}"), &[]);
    assert!(
        page.headers()["content-security-policy"]
            .to_str()
            .unwrap()
            .starts_with("default-src 'none'")
    );
    assert_eq!(page.status(), 200);
    assert!(!Served::new(&scratch, "s.penn t.penn --work other.review").address.contains(token));
}
