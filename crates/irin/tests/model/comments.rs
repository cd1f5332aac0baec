use irin::RuleBase;

use crate::random;

const ORIGINAL: &str = r#"# Bearings, line 4.

format = 1
classes = [
  "sound", # may run
  "worn",
]

# Measured at the housing.
[attributes.temperature]
levels.Normal = 60 # from the manual
levels.Hot = 95 # ditto

# Seen twice in 2024.
[rules.hot]   # the main one
if.temperature = "Hot"
# Agreed with maintenance.
then = { worn = 0.8 }  # not certain
weight = 1 # trusted
note = "Ticket #7"

# Rarely matters.
[rules.cool]
if.temperature = "Normal" # most days
then.sound = 1
# The end.
"#;

#[test]
fn comments_stay_with_their_keys() {
    let base = RuleBase::from_toml(ORIGINAL).unwrap();
    assert_eq!(base.to_toml_over(ORIGINAL).unwrap(), ORIGINAL);
    let edited = base.edit().beliefs("hot", [("sound", 0.1), ("worn", 0.9)]).lock("hot").remove("cool");
    let edited = edited.add("other", [], [("sound", 0.5)], 0.1).apply().unwrap();
    let expected = r#"# Bearings, line 4.

format = 1
classes = ["sound", "worn"]  # may run

# Measured at the housing.
[attributes.temperature]
# Normal: from the manual
# Hot: ditto
levels = { Normal = 60, Hot = 95 }

# Seen twice in 2024.
# weight: trusted
[rules.hot]  # the main one
if.temperature = "Hot"
# Agreed with maintenance.
then = { sound = 0.1, worn = 0.9 }  # not certain
locked = true
note = "Ticket #7"

[rules.other]
then = { sound = 0.5 }
weight = 0.1

# The end.

# On rules.cool, which was removed:
# Rarely matters.
# temperature: most days
"#;
    assert_eq!(edited.to_toml_over(ORIGINAL).unwrap(), expected);
    let windows = |text: &str| text.replace('\n', "\r\n");
    assert_eq!(edited.to_toml_over(&windows(ORIGINAL)).unwrap(), windows(expected));
}

#[test]
fn no_comment_is_lost_whatever_the_change() {
    for seed in 0..200 {
        let plain = random::base(seed).to_toml();
        let lines = plain.lines().enumerate().map(|(at, line)| format!("# <{at}a>\n{line} # <{at}b>\n"));
        let (original, other) = (lines.collect::<String>(), random::base(seed + 1));
        let saved = other.to_toml_over(&original).unwrap();
        assert_eq!(RuleBase::from_toml(&saved).unwrap(), other);
        for mark in (0..plain.lines().count()).flat_map(|at| [format!("<{at}a>"), format!("<{at}b>")]) {
            assert_eq!(saved.matches(&mark).count(), 1, "{mark} in\n{saved}");
        }
    }
}
