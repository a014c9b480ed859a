//! `--encoder`: with a toy network in a folder and on a mock hub, and with a real one.

use crate::support::{Run, Scratch, assert_mentions};
use serde_json::json;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::sync::{Arc, Mutex};
use treelink::words::encoder::Encoder;

/// Word n of each list has the same embedding. Only the capitals are known.
const WORDS: [&str; 2] = ["A B C D E F", "U V W X Y Z"];
const WIDTH: usize = 8;
const MINI: &str = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2";

/// Its file has only the first of two layers, which changes nothing, and it takes eight tokens.
fn write_toy(scratch: &Scratch) {
    let words = ["[UNK] [CLS] [SEP]", WORDS[0], WORDS[1]].join(" ");
    let vocabulary: serde_json::Map<_, _> =
        (0..).zip(words.split(' ')).map(|(id, word)| (word.into(), json!(id))).collect();
    let tokenizer = json!({
        "version": "1.0", "added_tokens": [],
        "post_processor": {"type": "BertProcessing", "cls": ["[CLS]", 1], "sep": ["[SEP]", 2]},
        "model": {"type": "WordLevel", "vocab": vocabulary, "unk_token": "[UNK]"},
    });
    scratch.write("toy/tokenizer.json", tokenizer.to_string());
    scratch.write(
        "toy/config.json",
        json!({"num_hidden_layers": 2, "num_attention_heads": 2}).to_string(),
    );

    let (mut header, mut data) = (serde_json::Map::new(), Vec::new());
    let mut add = |name: &str, shape: &[usize], value: &dyn Fn(usize) -> bool| {
        let start = data.len();
        data.extend(
            (0..shape.iter().product()).flat_map(|n| f32::from(u8::from(value(n))).to_le_bytes()),
        );
        header.insert(
            name.into(),
            json!({"dtype": "F32", "shape": shape, "data_offsets": [start, data.len()]}),
        );
    };
    // So many rows make it a download worth a word.
    let is_one = |n: usize| n % WIDTH == (n / WIDTH).checked_sub(3).map_or(7, |word| word % 6);
    add("embeddings.word_embeddings.weight", &[40_000, WIDTH], &is_one);
    add("embeddings.position_embeddings.weight", &[8, WIDTH], &|_| false);
    add("embeddings.token_type_embeddings.weight", &[1, WIDTH], &|_| false);
    for name in ["embeddings", "encoder.layer.0.attention.output", "encoder.layer.0.output"] {
        add(&format!("{name}.LayerNorm.weight"), &[WIDTH], &|_| true);
        add(&format!("{name}.LayerNorm.bias"), &[WIDTH], &|_| false);
    }
    let attention = ["self.query", "self.key", "self.value", "output.dense"]
        .map(|name| format!("attention.{name}"));
    for name in attention.into_iter().chain(["intermediate.dense".into(), "output.dense".into()]) {
        add(&format!("encoder.layer.0.{name}.weight"), &[WIDTH, WIDTH], &|_| false);
        add(&format!("encoder.layer.0.{name}.bias"), &[WIDTH], &|_| false);
    }
    let header = serde_json::to_vec(&header).unwrap();
    scratch.write(
        "toy/model.safetensors",
        [&(header.len() as u64).to_le_bytes()[..], &header, &data].concat(),
    );
}

/// Nothing but the encoder can tell the links of so few pairs.
fn scratch() -> Scratch {
    let scratch = Scratch::new();
    write_toy(&scratch);
    scratch.write("text", "A B C ||| W U V\n ||| X\nD E F ||| Z Y X\n");
    scratch
}

const LINKS: &str = "0-1 1-2 2-0\n\n0-2 1-1 2-0\n";

#[test]
fn every_word_model_follows_the_encoder_in_one_step_and_from_a_file() {
    let scratch = scratch();
    assert_ne!(scratch.ok("words text"), LINKS);
    for method in ["", "--schedule 1:2,hmm:2", "--neural nn", "--subword bpe"] {
        assert_eq!(scratch.ok(&format!("words text --encoder toy {method}")), LINKS, "{method}");
        scratch.ok(&format!("train text --encoder toy {method} -o model"));
        assert_eq!(scratch.ok("words text --model model"), LINKS, "{method}");
    }
    scratch.ok("train text -o model");
    assert_eq!(scratch.ok("words text --model model --encoder toy"), LINKS);
    scratch.write("s", "(S (P (T A) (T B)) (T C))\n");
    scratch.write("t", "(S (T W) (P (T U) (T V)))\n");
    assert_mentions(&scratch.ok("align s t --encoder toy"), &["0:2-1:3=", "2:3-0:1="]);
}

#[test]
fn a_sentence_past_the_limit_is_encoded_to_its_end() {
    let scratch = scratch();
    let filler = "- ".repeat(20);
    scratch.write("text", format!("{filler}A B C ||| {filler}W U V\n"));
    assert!(scratch.ok("words text --encoder toy").ends_with("20-21 21-22 22-20\n"));
}

#[test]
fn the_summary_of_a_small_corpus_mentions_the_encoder_once() {
    let scratch = scratch();
    assert_eq!(scratch.run("align s.penn t.penn").err.matches("--encoder").count(), 1);
    assert!(!scratch.run("words text --encoder toy").err.contains("--encoder"));
    assert_eq!(scratch.run("align s.penn t.penn -q").err, "");
}

#[test]
fn a_faulty_encoder_is_named() {
    let scratch = scratch();
    assert_mentions(&scratch.fails(1, "words text --encoder ./absent"), &["neither a folder"]);
    assert_mentions(
        &scratch.fails(1, "words text --encoder toy --encoder-layer 3"),
        &["only 2 layers"],
    );
    assert_mentions(
        &scratch.fails(1, "words text --encoder toy --encoder-layer 2"),
        &["no tensor encoder.layer.1"],
    );
    let weights = std::fs::read(scratch.path("toy/model.safetensors")).unwrap();
    scratch.write("toy/model.safetensors", &weights[..weights.len() - 1]);
    assert_mentions(
        &scratch.fails(1, "words text --encoder toy"),
        &["model.safetensors", "cut short"],
    );
    scratch.write("toy/config.json", r#"{"model_type": "t5"}"#);
    assert_mentions(&scratch.fails(1, "words text --encoder toy"), &["\"t5\""]);
}

/// Serves the toy under any name, or sends each request on to `storage`. Returns its address, and
/// the lines of the requests so far.
fn serve(scratch: &Scratch, storage: Option<String>) -> (String, Arc<Mutex<String>>) {
    let (listener, folder) = (TcpListener::bind("127.0.0.1:0").unwrap(), scratch.path("toy"));
    let (address, log) =
        (format!("http://{}", listener.local_addr().unwrap()), Arc::<Mutex<String>>::default());
    let heard = log.clone();
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let lines = BufReader::new(&stream).lines().map_while(Result::ok);
            let request: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
            let name = request[0].split(' ').nth(1).unwrap().rsplit('/').next().unwrap();
            heard.lock().unwrap().push_str(&request.join("\n"));
            let (head, body) = match &storage {
                // Like some mirrors, it names the commit only to a HEAD.
                Some(_) if request[0].starts_with("HEAD") => {
                    ("302 Found\r\nx-repo-commit: 1a".into(), Vec::new())
                }
                Some(storage) => (format!("302 Found\r\nlocation: {storage}/{name}"), Vec::new()),
                None => ("200 OK".into(), std::fs::read(folder.join(name)).unwrap()),
            };
            let head = format!(
                "HTTP/1.1 {head}\r\nconnection: close\r\ncontent-length: {}\r\n\r\n",
                body.len()
            );
            stream.write_all(&[head.as_bytes(), &body].concat()).unwrap();
        }
    });
    (address, log)
}

#[test]
fn it_is_downloaded_only_when_asked_for_and_only_once() {
    let scratch = scratch();
    let (storage, stored) = serve(&scratch, None);
    let (address, log) = serve(&scratch, Some(storage));
    let run = |arguments: &str, variables: &[(&str, &str)]| {
        let mut command = scratch.command(arguments);
        command.env_clear().env("HF_ENDPOINT", &address).env("HF_HOME", "home");
        let output = command.envs(variables.iter().copied()).output().unwrap();
        let [out, err] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        (
            Run { code: output.status.code().unwrap(), out, err },
            std::mem::take(&mut *log.lock().unwrap()),
        )
    };
    let (offline, requests) = run("words text --encoder", &[("HF_HUB_OFFLINE", "1")]);
    assert_mentions(&offline.err, &["sentence-transformers/LaBSE", "HF_HUB_OFFLINE"]);
    assert_eq!((offline.code, &*requests), (1, ""));

    let (first, requests) =
        run("train text -o model --encoder some/toy", &[("HF_TOKEN", "secret")]);
    assert_mentions(&first.err, &["downloading model.safetensors of some/toy, 1.3 MB"]);
    assert_mentions(&requests, &["/some/toy/resolve/main/model.safetensors", "Bearer secret"]);
    assert!(!stored.lock().unwrap().contains("secret"));
    assert!(scratch.path("home/hub/models--some--toy/snapshots/1a/config.json").exists());
    let (cached, requests) = run("words text --model model", &[]);
    assert_eq!((&*cached.out, &*requests), (LINKS, ""));

    let (unasked, requests) = run("words text --model model", &[("HF_HUB_CACHE", "other")]);
    assert_mentions(&unasked.err, &["pass --encoder"]);
    assert_eq!((unasked.code, &*requests), (1, ""));
    assert_eq!(
        run("words text --model model --encoder", &[("HF_HUB_CACHE", "other")]).0.out,
        LINKS
    );
}

/// Three of the 384 values of each piece, from PyTorch's run of the first six layers.
#[test]
#[ignore = "downloads a model"]
fn hidden_states_equal_those_of_pytorch() {
    let expected = [
        [0.194, 0.4874, -0.7082],
        [-0.5898, 0.1394, -0.3107],
        [-0.3614, 0.0015, -1.0041],
        [0.338, 0.5362, 0.2853],
        [0.525, 0.1603, -0.3738],
        [0.3541, 0.0614, -0.5095],
        [-0.6155, -0.2667, 0.2424],
        [0.0215, -0.5755, -0.0237],
        [0.933, -0.1637, -0.2114],
        [0.8679, 0.3788, -0.0132],
        [0.6066, 0.1441, -0.2318],
    ];
    let sentence = "Die Katzen schlafen unbekümmert .".split(' ').collect();
    let states = Encoder::open(MINI, None, Some(&())).unwrap().hidden_states(&[sentence]).unwrap();
    assert_eq!(states.dim(), (expected.len(), 384));
    for (found, expected) in states.rows().into_iter().zip(expected) {
        assert!(
            [0, 100, 383].iter().zip(expected).all(|(&n, value)| (found[n] - value).abs() < 1e-3)
        );
    }
}

#[test]
#[ignore = "downloads a model"]
fn a_real_encoder_improves_the_links_of_a_few_pairs_on_any_threads() {
    let scratch = Scratch::new();
    for file in ["s.penn", "t.penn", "gold.links"] {
        scratch.write(file, scratch.read(file).split_inclusive('\n').take(30).collect::<String>());
    }
    let f = |links: &str| {
        let report =
            scratch.feed("eval links s.penn t.penn --gold gold.links --links - --json", links);
        serde_json::from_str::<serde_json::Value>(&report.out).unwrap()["all"]["f"]
            .as_f64()
            .unwrap()
    };
    let [one, three] = [1, 3].map(|threads| {
        scratch.ok(&format!("align s.penn t.penn --encoder {MINI} --threads {threads}"))
    });
    assert_eq!(one, three);
    let (with, without) = (f(&one), f(&scratch.ok("align s.penn t.penn")));
    assert!(1.0 - with < 0.75 * (1.0 - without), "{with} against {without}");
}
