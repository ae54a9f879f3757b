//! The `publish` example.

use std::path::Path;
use std::process::Output;

use crate::harness::build_example;

fn run_publish(name: &str, patterns: &[u8], channels: &[u8]) -> Output {
    let path = |kind| Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{name}.{kind}"));
    std::fs::write(path("patterns"), patterns).unwrap();
    std::fs::write(path("channels"), channels).unwrap();
    build_example("publish").args([path("patterns"), path("channels")]).output().unwrap()
}

#[test]
fn output_is_independent_of_encoding_and_line_endings() {
    type Encode = fn(&str) -> Vec<u8>;
    let encodings: [(&str, Encode); 4] = [
        ("clean", |text| text.into()),
        ("windows", |text| format!("\u{FEFF}{}", text.replace('\n', "\r\n\r\n")).into()),
        ("unterminated", |text| text.trim_end().into()),
        ("utf-16", |text| {
            format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
        }),
    ];
    for (name, encode) in encodings {
        let output = run_publish(
            name,
            &encode("news.*\n*.tech\nh?llo\nnews.*\n"),
            &encode("news.tech\nother\nhallo\n"),
        );
        let expected = "news.tech\t2\t*.tech\tnews.*\nother\t0\nhallo\t1\th?llo\n";
        assert_eq!(String::from_utf8_lossy(&output.stdout), expected, "{name}");
    }
}

#[test]
fn invalid_utf8_is_preserved() {
    assert_eq!(
        run_publish("binary", b"a\xFF?\n", b"a\xFF\xFE\n").stdout,
        b"a\xFF\xFE\t1\ta\xFF?\n"
    );
}

#[test]
fn error_names_the_missing_file() {
    let output = build_example("publish").args(["Cargo.toml", "no-such-file"]).output().unwrap();
    assert!(!output.status.success() && output.stdout.is_empty());
    assert!(String::from_utf8_lossy(&output.stderr).contains("cannot read no-such-file"));
}
