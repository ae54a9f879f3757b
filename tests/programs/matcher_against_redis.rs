//! A differential test of the matchers against Redis, through PSUBSCRIBE and PUBLISH.

use std::collections::BTreeSet;

use globcast::{Glob, GlobMap};
use testkit::check;
use testkit::generate::{self, Generator, Style};

use crate::harness::{Server, get_elements};

#[test]
#[ignore = "needs .ci/clients"]
fn matches_agree_with_redis_on_millions_of_pairs() {
    let redis = Server::start_redis();
    let (mut pair_count, mut match_count) = (0, 0);
    for seed in 0..600 {
        let random_bytes = generate::random_bytes(seed, 20_000);
        let mut generator = Generator::new(&random_bytes);
        // These styles stay below the limit of 1,000 stars, which some builds of Redis lack.
        let style = generator.choose(&[
            Style::Metacharacters,
            Style::Metacharacters,
            Style::Metacharacters,
            Style::Raw,
            Style::Words,
            Style::Classes,
            Style::LiteralInfixes,
        ]);
        let patterns = BTreeSet::from_iter((0..100).map(|_| generator.generate_pattern(style)));
        let mut channels =
            BTreeSet::from_iter(patterns.iter().map(|pattern| generator.generate_subject(pattern)));
        channels.retain(|channel| channel.len() < 300);
        let map: GlobMap<_, _> =
            patterns.iter().map(|pattern| (pattern, Glob::new(pattern))).collect();

        // In RESP3 one connection can subscribe and publish. A PING marks the end of each channel's
        // messages.
        let mut client = redis.connect();
        client.call(&["HELLO", "3"]);
        patterns.iter().for_each(|pattern| _ = client.call(&[b"PSUBSCRIBE", &pattern[..]]));
        for channel in &channels {
            client.send(&[b"PUBLISH", &channel[..], b""]);
            client.send(&["PING"]);
            let frames = std::iter::from_fn(|| client.read_frame())
                .take_while(|(_, raw)| raw != "+PONG\r\n");
            let delivered = Vec::from_iter(
                frames.filter_map(|(frame, _)| get_elements(&frame).get(1)?.as_bytes().cloned()),
            );

            check::map_matches(
                &map,
                channel,
                delivered.iter().map(|pattern| &pattern[..]).collect(),
            );
            for (pattern, glob) in &map {
                let expected = delivered.iter().any(|delivered| delivered == *pattern);
                let results = [globcast::matches(pattern, channel), glob.is_match(channel)];
                assert_eq!(results, [expected; 2], "{glob:?} on `{}`", channel.escape_ascii());
            }
            (pair_count, match_count) =
                (pair_count + patterns.len(), match_count + delivered.len());
        }
    }
    println!("{pair_count} pairs, of which {match_count} match");
    assert!(pair_count > 2_000_000 && match_count > pair_count / 50);
}
