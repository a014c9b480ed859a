//! The command, as a user runs it.

use crate::support::{Scratch, assert_mentions};
use std::io::{Read, Write};
use std::process::Stdio;

#[test]
fn the_main_job_on_the_sample() {
    let scratch = Scratch::new();
    let run = scratch.run("align s.penn t.penn -o links.txt --rules rules.txt");
    assert_eq!((run.code, run.out.as_str(), run.err.lines().count()), (0, "", 2));
    assert_mentions(&run.err, &["200 pairs", "links", "% of nodes linked", "rules"]);
    assert_eq!(scratch.read("links.txt").lines().count(), 200);
    assert_mentions(&scratch.read("rules.txt"), &["NN -> printer : NC -> imprimante\t1\t"]);

    let figures = scratch.ok("eval links s.penn t.penn --gold gold.links --links links.txt --json");
    let figures: serde_json::Value = serde_json::from_str(&figures).unwrap();
    assert!(figures["all"]["f"].as_f64().unwrap() > 0.9, "{figures}");
}

#[test]
fn one_jsonl_file_stands_for_both_sides_and_their_links() {
    let scratch = Scratch::new();
    scratch.ok("align s.penn t.penn -o all.jsonl.gz --rules rules.txt");
    assert_eq!(scratch.ok("rules all.jsonl.gz"), scratch.read("rules.txt"));
    scratch.write("links.txt", scratch.ok("align all.jsonl.gz"));
    assert_eq!(scratch.read("links.txt"), scratch.ok("align s.penn t.penn"));
    assert_eq!(scratch.ok("rules s.penn t.penn --links links.txt"), scratch.read("rules.txt"));
    assert_eq!(
        scratch.ok("eval links all.jsonl.gz --gold gold.links"),
        scratch.ok("eval links s.penn t.penn --gold gold.links --links links.txt")
    );
}

#[test]
fn gzip_and_standard_input_read_like_plain_files() {
    let scratch = Scratch::new();
    let mut packed = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packed.write_all(scratch.read("t.penn").as_bytes()).unwrap();
    let packed = packed.finish().unwrap();
    scratch.write("t.gz", &packed);
    let run = scratch.feed("align - t.gz -o links.gz", &scratch.read("s.penn"));
    assert_eq!(run.code, 0, "{}", run.err);
    let mut links = String::new();
    let file = std::fs::File::open(scratch.path("links.gz")).unwrap();
    flate2::read::MultiGzDecoder::new(file).read_to_string(&mut links).unwrap();
    assert_eq!(links, scratch.ok("align s.penn t.penn"));

    scratch.write("cut.gz", &packed[..packed.len() / 2]);
    assert_mentions(&scratch.fails(1, "align s.penn cut.gz"), &["cut.gz"]);
}

#[test]
fn each_method_option_changes_the_links() {
    let scratch = Scratch::new();
    let methods = [
        "",
        "--scorer score1",
        "--scorer score2",
        "--scorer score2 --span1",
        "--scorer score2 --skip 1",
    ];
    let results = methods.map(|method| scratch.ok(&format!("align s.penn t.penn {method}")));
    assert_eq!(results.iter().collect::<std::collections::HashSet<_>>().len(), methods.len());
}

#[test]
fn faulty_input_leaves_existing_output_as_it_was() {
    let scratch = Scratch::new();
    scratch.write("links.txt", "old");
    scratch.write("bad.penn", scratch.read("s.penn") + "(S (NP (N a)\n");
    scratch.write("short.penn", scratch.read("s.penn").split_once('\n').unwrap().1);
    scratch.write("empty.penn", "\n");
    for (arguments, parts) in [
        ("bad.penn t.penn", &["bad.penn:201:1:", "(S (NP (N a)"][..]),
        ("s.penn gold.links --from penn", &["gold.links:1:1:"]),
        ("short.penn t.penn", &["199", "200", "missing from short.penn near line"]),
        ("s.penn empty.penn", &["empty.penn holds no trees"]),
        ("s.penn absent.penn", &["absent.penn"]),
        ("s.penn", &["give two treebanks"]),
        ("s.penn t.penn --rules absent/rules.txt", &["absent/rules.txt"]),
    ] {
        assert_mentions(&scratch.fails(1, &format!("align {arguments} -o links.txt")), parts);
        assert_eq!((scratch.read("links.txt").as_str(), scratch.file_count()), ("old", 7));
    }
}

#[test]
fn a_slip_stops_the_run_and_names_the_flag_that_goes_on() {
    let scratch = Scratch::new();
    let source = scratch.read("s.penn");
    let (first, rest) = source.split_once('\n').unwrap();
    scratch.write("s.penn", format!("{rest}{first}"));
    assert_mentions(&scratch.fails(1, "align s.penn t.penn"), &["out of step", "--no-step-check"]);
    assert_eq!(scratch.ok("align s.penn t.penn --no-step-check").lines().count(), 200);
}

#[test]
fn wrong_usage_exits_with_2_and_never_overwrites_an_input() {
    let scratch = Scratch::new();
    let source = scratch.read("s.penn");
    for arguments in [
        "align",
        "align s.penn t.penn --skip 3",
        "align s.penn t.penn --threads 0",
        "align - -",
        "align s.penn t.penn -o ./s.penn",
        "align s.penn t.penn -o x --rules ./x",
        "align s.penn t.penn --rules -",
        "rules s.penn t.penn --links gold.links --span1",
        "eval links s.penn t.penn --gold gold.links",
    ] {
        scratch.fails(2, arguments);
    }
    assert_eq!(scratch.read("s.penn"), source);
}

#[test]
fn pairs_that_cannot_be_aligned_keep_their_place_and_are_reported() {
    let scratch = Scratch::new();
    let flat = |words: usize| {
        format!("(S{})", (0..words).map(|n| format!(" (N w{n})")).collect::<String>())
    };
    let deep = format!("{}(N a){}", "(X ".repeat(2048), ")".repeat(2048));
    scratch.write("a", [flat(3), flat(1025), "(())".into(), flat(2), flat(1024)].join("\n"));
    scratch.write("b", [flat(3), flat(3), flat(3), deep, flat(1024)].join("\n"));
    let run = scratch.run("align a b");
    assert_eq!(
        run.out.lines().map(|line| line.split_whitespace().count()).collect::<Vec<_>>(),
        [4, 0, 0, 0, 1025]
    );
    assert_mentions(
        &run.err,
        &["a:2: pair 2", "1025 words", "b:4: pair 4", "depth of 2049", "1 with an empty side"],
    );
}

#[test]
fn a_closed_pipe_ends_the_run_quietly_and_the_other_files_are_still_written() {
    let scratch = Scratch::new();
    for (outputs, same) in [("--rules file", "rules"), ("--rules - -o file", "align")] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = scratch.command(&format!("align s.penn t.penn {outputs}"));
        let output = command.stdout(writer).stderr(Stdio::piped()).output().unwrap();
        assert_eq!((output.status.code(), output.stderr.len()), (Some(0), 0));
        assert_eq!(scratch.read("file"), scratch.ok(&format!("{same} s.penn t.penn")));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn redirected_files_and_failed_jobs_lose_nothing() {
    let scratch = Scratch::new();
    scratch.write("log", "start\n");
    let log = std::fs::File::options().append(true).open(scratch.path("log")).unwrap();
    assert!(
        scratch
            .command("align s.penn t.penn -q -o /dev/stdout")
            .stdout(log)
            .status()
            .unwrap()
            .success()
    );
    assert_eq!(scratch.read("log").lines().count(), 201);

    let source = std::fs::File::open(scratch.path("s.penn")).unwrap();
    assert_eq!(
        scratch.command("align - t.penn -o s.penn").stdin(source).output().unwrap().status.code(),
        Some(2)
    );
    scratch.fails(1, "align s.penn t.penn --scorer score2 --save-lexicons log other -o /dev/full");
    assert!(scratch.read("log").starts_with("start"));

    std::os::unix::fs::symlink("new", scratch.path("dangling")).unwrap();
    scratch.ok("align s.penn t.penn -o dangling");
    assert_eq!(scratch.read("new").lines().count(), 200);
}

#[cfg(unix)]
#[test]
fn output_goes_through_links_and_to_devices_and_keeps_its_mode() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let scratch = Scratch::new();
    scratch.write("real", "old");
    std::fs::set_permissions(scratch.path("real"), std::fs::Permissions::from_mode(0o600)).unwrap();
    symlink("real", scratch.path("alias")).unwrap();
    scratch.ok("align s.penn t.penn -o alias --rules /dev/null");
    assert_eq!(scratch.read("real").lines().count(), 200);
    assert_eq!(scratch.path("real").metadata().unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
fn help_has_examples_and_the_log_is_behind_a_flag() {
    let scratch = Scratch::new();
    for command in ["", "align", "rules", "eval links"] {
        assert_mentions(&scratch.ok(&format!("{command} --help")), &["Examples:"]);
    }
    assert_mentions(
        &scratch.run("align s.penn t.penn -v").err,
        &["INFO", "learned the word model"],
    );
    assert_eq!(scratch.run("align s.penn t.penn -q").err, "");
}
