//! Distinct identifiers for a schema's names, in any language.
//!
//! An identifier depends on its name and, if several names want it, on the set of those names. Their order never
//! matters.

use foldhash::HashSet;

/// What a language demands of one kind of identifier.
pub(crate) trait Rules: Copy {
    /// The nearest identifier that the language takes.
    fn legal(self, ident: Ident) -> Ident;

    /// A fallback for a name whose identifier is taken. If there is none, or it is taken too, the name gets a checksum
    /// as a suffix.
    fn second_choice(self, name: &str) -> Option<String>;
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Ident {
    pub text: String,
    /// The reason, for the report, if the identifier differs from its name in more than case.
    pub renamed: Option<&'static str>,
}

impl Ident {
    pub fn plain(text: String) -> Self {
        Self { text, renamed: None }
    }

    /// A name of letters and digits with a capital first. Its other capitals stay, as in the CDK's `CfnVPC`.
    pub fn capitalized(name: &str) -> Self {
        let mut text = name.to_owned();
        if let Some(first) = text.get_mut(..1) {
            first.make_ascii_uppercase();
        }
        Self::plain(text)
    }
}

/// The identifier that a name would like.
pub(crate) struct Wish<'n> {
    name: &'n str,
    ident: Ident,
    /// The name's generation in the model. In a conflict, the lower generation wins.
    since: u32,
}

impl<'n> Wish<'n> {
    pub fn new(name: &'n str, ident: Ident, since: u32) -> Self {
        Self { name, ident, since }
    }
}

/// The identifiers that must differ from each other.
pub(crate) struct Namespace<R> {
    role: R,
    taken: HashSet<String>,
}

impl<R: Rules> Namespace<R> {
    pub fn new(role: R) -> Self {
        Self { role, taken: HashSet::default() }
    }

    pub fn grant_one(&mut self, wish: Ident) -> Ident {
        let original = wish.text.clone();
        self.grant([Wish::new(&original, wish, 0)]).remove(0)
    }

    /// Gives each wish an identifier. In a conflict the oldest name wins, and then the name that is nearest to the
    /// identifier.
    pub fn grant<'n>(&mut self, wishes: impl IntoIterator<Item = Wish<'n>>) -> Vec<Ident> {
        let mut wishes: Vec<_> =
            wishes.into_iter().map(|wish| Wish { ident: self.role.legal(wish.ident), ..wish }).collect();
        let mut order = Vec::from_iter(&mut wishes);
        order.sort_by_cached_key(|&&mut Wish { name, ref ident, since }| {
            (since, name != ident.text, name.bytes().filter(|byte| !byte.is_ascii_alphanumeric()).count(), name)
        });
        for generation in order.chunk_by_mut(|a, b| a.since == b.since) {
            let refused: Vec<_> =
                generation.iter_mut().filter(|wish| !self.taken.insert(wish.ident.text.clone())).collect();
            for wish in refused {
                let text = self.second_choice(wish.name, &wish.ident.text);
                self.taken.insert(text.clone());
                wish.ident = Ident { text, renamed: Some("another name gives the same identifier") };
            }
        }
        wishes.into_iter().map(|wish| wish.ident).collect()
    }

    fn second_choice(&self, name: &str, wish: &str) -> String {
        let stem = format!("{}_{:04x}", wish.trim_end_matches('_'), checksum(name));
        // Only names that are equal, or whose checksums are, need a number.
        let numbered = (self.taken.len()..).map(|number| format!("{stem}_{number}"));
        let mut candidates = self.role.second_choice(name).into_iter().chain([stem.clone()]).chain(numbered);
        candidates.find(|text| !self.taken.contains(text)).unwrap_or_default()
    }
}

/// The FNV-1a hash, folded to 16 bits. It ends up in identifiers in users' code, so it must never change.
fn checksum(name: &str) -> u16 {
    let hash = name.bytes().fold(0x811c_9dc5_u32, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193));
    (hash ^ (hash >> 16)) as u16
}
