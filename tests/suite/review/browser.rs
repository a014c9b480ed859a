//! The page in a real browser.

#[test]
#[ignore = "needs Chromium, Node.js and `npm ci` in tests/browser"]
fn the_page_works_in_chromium() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/browser");
    let tests = duct::cmd!("node", "--test", "review.test.js").dir(folder);
    tests.env("TREELINK", env!("CARGO_BIN_EXE_treelink")).run().unwrap();
}
