//! The pattern and channel templates of each family.

use super::source::{Sample, Source};

/// The names of all families.
pub const FAMILIES: [&str; 28] = [
    "prefix",
    "rooms",
    "paths",
    "exact",
    "suffix",
    "prefix-suffix",
    "keyspace",
    "infix",
    "three-infixes",
    "classes",
    "long-subject",
    "split-word",
    "class-prefix",
    "mixed",
    "any-db",
    "levels",
    "orders",
    "jobs",
    "uuids",
    "tickers",
    "logs",
    "class-infix",
    "urls",
    "nine-infixes",
    "dates",
    "hosts",
    "shared-infix",
    "order-ids",
];

/// The share of `mixed` that each other family makes up, in percent.
const MIXED_WEIGHTS: [(&str, usize); 10] = [
    ("prefix", 25),
    ("rooms", 15),
    ("paths", 15),
    ("exact", 10),
    ("suffix", 6),
    ("prefix-suffix", 12),
    ("keyspace", 7),
    ("infix", 3),
    ("three-infixes", 2),
    ("classes", 5),
];

const URL: &str = "https://events.example.com/api/v2/organizations/acme-industries/projects/storefront/\
    environments/production/regions/eu-central/streams/";
const DOMAINS: [&str; 6] = ["com", "com", "net", "org", "io", "co.uk"];

impl Source {
    /// Generates a random pattern of `family`.
    pub fn generate_sample(&mut self, family: &str) -> Sample {
        match family {
            "prefix" => {
                let prefix = format!("user:{}:", self.random_id());
                Sample::new(format!("{prefix}*"), move |source| {
                    format!("{prefix}{}:{}", source.choose_event(), source.random_hex(6))
                })
            }
            "rooms" => {
                let prefix = format!("socket.io#/workspace-{}#", self.random_hex(32));
                Sample::new(format!("{prefix}*"), move |source| {
                    format!("{prefix}{}#", source.random_hex(20))
                })
            }
            "paths" => {
                let levels = self.choose_weighted(&[(2, 1), (3, 4), (4, 4), (5, 2)]);
                let levels = Vec::from_iter((0..levels).map(|_| self.choose_word())).join(".");
                let prefix = format!("io.{levels}.{}.", self.random_word(3, 14));
                Sample::new(format!("{prefix}*"), move |source| {
                    format!("{prefix}{}.{}", source.random_word(3, 10), source.choose_event())
                })
            }
            "exact" => {
                let name = format!("/0.{}.{}", self.choose_word(), self.random_word(4, 24));
                Sample::new(name.clone(), move |_| name.clone())
            }
            "suffix" => {
                let suffix = format!(":device-{}", self.random_id());
                Sample::new(format!("*{suffix}"), move |source| {
                    format!("{}:{}{suffix}", source.random_word(4, 8), source.random_hex(8))
                })
            }
            "prefix-suffix" => {
                let (prefix, suffix) = (
                    format!("tenant:{}:", self.rng.usize(..self.pattern_count)),
                    self.choose_event(),
                );
                Sample::new(format!("{prefix}*:{suffix}"), move |source| {
                    format!("{prefix}order:{}:{suffix}", source.random_hex(8))
                })
            }
            "keyspace" => {
                let (prefix, infix) = ("__keyspace@0__:", format!(":user:{}:", self.random_id()));
                Sample::new(format!("{prefix}*{infix}*"), move |source| {
                    format!("{prefix}{}{infix}{}", source.random_word(4, 8), source.random_hex(8))
                })
            }
            "infix" => {
                let word = self.random_word(5, 10);
                Sample::new(format!("*{word}*"), move |source| {
                    format!("{}.{word}.{}", source.random_word(4, 12), source.random_hex(12))
                })
            }
            "long-subject" => {
                let word = self.random_word(6, 12);
                let path = |source: &mut Source| {
                    Vec::from_iter((0..32).map(|_| source.random_word(3, 10))).join("/")
                };
                Sample::new(format!("*{word}*"), move |source| {
                    format!("{}/{word}/{}", path(source), path(source))
                })
            }
            "three-infixes" => {
                let mut words = self.rng.choose_multiple(self.vocabulary.iter().cloned(), 3);
                self.rng.shuffle(&mut words);
                Sample::new(format!("*{}*", words.join("*")), move |source| {
                    format!("{}.{}.{}", source.random_hex(4), words.join("."), source.random_hex(4))
                })
            }
            "split-word" => {
                let mut prefix = self.random_word(5, 5);
                let suffix = prefix.split_off(self.rng.usize(..=5));
                Sample::new(format!("{prefix}*{suffix}"), move |source| {
                    format!("{prefix}{}{suffix}", source.random_word(0, 6))
                })
            }
            "classes" => {
                let mut endpoints = self.rng.choose_multiple(0..10, 2);
                endpoints.sort_unstable();
                let (low, high, id) = (endpoints[0], endpoints[1], self.random_id());
                Sample::new(format!("sensor.??[{low}-{high}].{id}.[^x]*"), move |source| {
                    format!(
                        "sensor.{}{}.{id}.{}",
                        source.random_word(2, 2),
                        source.rng.u8(low..=high),
                        source.choose_event()
                    )
                })
            }
            "class-prefix" => {
                let (classes, generate_match) = self.random_ranges(8);
                Sample::new(classes + "*", move |source| {
                    generate_match(source) + &source.random_word(4, 12)
                })
            }
            "mixed" => {
                let family = self.choose_weighted(&MIXED_WEIGHTS);
                self.generate_sample(family)
            }
            "any-db" => {
                let key = format!("__:session:{}", self.random_id());
                Sample::new(format!("__keyspace@*{key}"), move |source| {
                    format!("__keyspace@{}{key}", source.rng.u8(..16))
                })
            }
            "levels" => {
                let level = |_| (self.rng.u8(..10) >= 3).then(|| self.choose_word());
                let mut levels = Vec::from_iter((0..5).map(level));
                // A pattern of only stars would match every channel.
                levels[self.rng.usize(..5)] = Some(self.choose_word());
                let pattern =
                    Vec::from_iter(levels.iter().map(|level| level.as_deref().unwrap_or("*")));
                Sample::new(format!("site/{}", pattern.join("/")), move |source| {
                    let levels = levels
                        .iter()
                        .map(|level| level.clone().unwrap_or_else(|| source.choose_word()));
                    format!("site/{}", Vec::from_iter(levels).join("/"))
                })
            }
            "orders" => {
                let (region, id, event) =
                    (self.choose_word(), self.random_id(), self.choose_event());
                let name = format!("orders.{region}.{id}.{event}");
                match self.rng.u8(..4) {
                    0 => Sample::new(format!("orders.*.{id}.{event}"), move |source| {
                        format!("orders.{}.{id}.{event}", source.choose_word())
                    }),
                    1 => Sample::new(format!("orders.{region}.{id}.*"), move |source| {
                        format!("orders.{region}.{id}.{}", source.choose_event())
                    }),
                    _ => Sample::new(name.clone(), move |_| name.clone()),
                }
            }
            "jobs" => {
                let job = format!(":job:{}:", self.random_id());
                Sample::new(format!("app-?:*:*{job}*"), move |source| {
                    format!(
                        "app-{}:{}:{}{job}{}",
                        source.random_hex(1),
                        source.choose_word(),
                        source.random_hex(4),
                        source.choose_event()
                    )
                })
            }
            "uuids" => {
                let uuid = [8, 4, 4, 4, 12].map(|digits| self.random_hex(digits)).join("-");
                Sample::new(format!("*/{uuid}/*"), move |source| {
                    format!(
                        "{}/{}/{uuid}/{}",
                        source.choose_word(),
                        source.random_hex(8),
                        source.choose_event()
                    )
                })
            }
            "tickers" => {
                let ticker = self.random_word(2, 4).to_uppercase();
                Sample::new(format!("md.*{ticker}*"), move |source| {
                    format!("md.{}.{ticker}.{}", source.choose_word(), source.random_hex(6))
                })
            }
            "logs" => {
                let (service, part) =
                    (self.choose_word(), self.choose_word() + &self.random_hex(1));
                let (class, level) =
                    [("[ew]", "error"), ("[^d]", "info"), ("?", "debug")][self.rng.usize(..3)];
                Sample::new(format!("log.*.{service}.*.{part}.{class}*"), move |source| {
                    format!(
                        "log.host{}.{service}.{}.{part}.{level}",
                        source.random_hex(3),
                        source.random_hex(6)
                    )
                })
            }
            "class-infix" => {
                let (classes, generate_match) = self.random_ranges(7);
                Sample::new(format!("*{classes}*"), move |source| {
                    format!(
                        "{}.{}.{}",
                        source.random_word(4, 8),
                        generate_match(source),
                        source.random_hex(4)
                    )
                })
            }
            "urls" => {
                let url = format!("{URL}{}/", self.random_id());
                Sample::new(format!("*{url}*"), move |source| {
                    format!("{} {url}{}", source.random_word(3, 6), source.random_hex(8))
                })
            }
            "nine-infixes" => {
                let levels = ('a'..='h').map(String::from).chain([self.random_id().to_string()]);
                let pattern = String::from_iter(levels.map(|level| format!("*/{level}/"))) + "*";
                Sample::new(pattern.clone(), move |source| {
                    let fill =
                        |c: char| if c == '*' { source.random_word(2, 6) } else { c.to_string() };
                    pattern.chars().map(fill).collect()
                })
            }
            "dates" => {
                let id = self.random_id();
                Sample::new(format!("*2027?01?02?12?00?00?000?Z?{id}:*"), move |source| {
                    format!(
                        "{}:2027-01-02T12:00:00.000 Z#{id}:{}",
                        source.choose_word(),
                        source.random_hex(8)
                    )
                })
            }
            "hosts" => {
                let host = format!("{}.{}", self.random_word(4, 12), DOMAINS[self.rng.usize(..6)]);
                Sample::new(format!(r"*[./]{host}[^a-z0-9_.%\-]*"), move |source| {
                    let mut address =
                        format!("https://{}{host}/", ["", "www."][source.rng.usize(..2)]);
                    let len = source.rng.usize(40..=200);
                    while address.len() < len {
                        address += &format!(
                            "{}{}",
                            source.random_word(2, 9),
                            ['/', '/', '.', '=', '&', '-'][source.rng.usize(..6)]
                        );
                    }
                    address[..len].into()
                })
            }
            "shared-infix" => {
                let name = self.random_word(5, 10);
                Sample::new(format!("*/accounts/*/{name}/*"), move |source| {
                    format!(
                        "{}/accounts/{}/{name}/{}",
                        source.choose_word(),
                        source.random_hex(8),
                        source.choose_event()
                    )
                })
            }
            "order-ids" => {
                let order = format!("order-2027-{:07}", self.random_id());
                Sample::new(format!("*{order}*"), move |source| {
                    format!(
                        "{}:{}:{order}:{}",
                        source.choose_word(),
                        source.random_id(),
                        source.choose_event()
                    )
                })
            }
            _ => panic!("unknown family {family:?}"),
        }
    }
}
