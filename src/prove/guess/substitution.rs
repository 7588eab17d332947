//! Finds the substitution that generates a line of losses, as 0 -> 01, 1 -> 0 does in Wythoff's game.
//!
//! The steps from loss to loss are a word. It is cut before each occurrence of a short factor, and the pieces
//! are the letters. Then images of the letters are sought under which some tail of the word gives a later one.

use indexmap::IndexSet;
use itertools::Itertools;

use crate::heaps::Cycle;
use crate::prove::automata::Numeration;
use crate::prove::sieve::Point;

/// The lengths of the factors at which the word is cut, and how many of each length are tried.
const FACTORS: [usize; 8] = [0, 1, 2, 3, 5, 8, 13, 21];
const FACTORS_A_LENGTH: usize = 3;

const MOST_LETTERS: usize = 8;
const LONGEST_IMAGE: usize = 80;

/// The most letters before the tail, and the most images that are tried for one pair of tails.
const LONGEST_HEAD: usize = 24;
const MOST_TRIES: usize = 600;

/// The word must be this many times as long as the seed, and as all the images together, so that most of it is foretold.
const FORETOLD: usize = 4;

/// The most that one digit multiplies by, and the most digits for one round of a substitution.
const LARGEST_RADIX: u8 = 24;
const MOST_DIGITS: i32 = 8;

/// Endlessly many points: the `head`, and from its last point on the steps of w, s(w), s(s(w)), ...
#[derive(Clone, Debug)]
pub(super) struct Substitution {
    pub head: Vec<Point>,
    /// The word w.
    pub seed: Vec<usize>,
    /// For each letter, its steps and its image under s.
    pub letters: Vec<(Vec<Point>, Vec<usize>)>,
}

/// A search for images under which one tail of a word gives another.
struct Images<'a> {
    word: &'a [usize],
    /// Each as a stretch of the word.
    images: Vec<Option<&'a [usize]>>,
    tries: usize,
}

impl Substitution {
    /// One that gives these points, and that is periodic or has a numeration.
    pub(super) fn fit(points: &[Point]) -> Option<Self> {
        let steps = points.iter().tuple_windows().map(|(a, b)| [b[0] - a[0], b[1] - a[1]]).collect_vec();
        if let Some(cycle) = Cycle::find(&steps).filter(|cycle| FORETOLD * cycle.period <= steps.len()) {
            let letters = vec![(steps[cycle.start..cycle.end()].to_vec(), vec![0, 0])];
            return Some(Self { head: points[..=cycle.start].to_vec(), seed: vec![0], letters });
        }
        let frequent = |length: usize| {
            let counts = steps[steps.len() / 8..].windows(length.max(1)).map(|it| &it[..length]).counts();
            counts
                .into_iter()
                .map(|(factor, count)| (count, factor))
                .k_largest(FACTORS_A_LENGTH)
                .map(|it| it.1)
        };
        let cuts =
            |factor: &[Point]| (0..steps.len()).filter(|&at| steps[at..].starts_with(factor)).collect_vec();
        FACTORS
            .into_iter()
            .flat_map(frequent)
            .map(cuts)
            .unique()
            .find_map(|cuts| Self::cut(points, &steps, &cuts))
    }

    fn cut(points: &[Point], steps: &[Point], cuts: &[usize]) -> Option<Self> {
        let mut pieces = IndexSet::new();
        let word =
            cuts.iter().tuple_windows().map(|(&a, &b)| pieces.insert_full(&steps[a..b]).0).collect_vec();
        let alphabet = |from: usize| word[from..].iter().copied().unique().collect_vec();
        let heads =
            (0..=LONGEST_HEAD.min(word.len() / 16)).filter(|&head| alphabet(head).len() <= MOST_LETTERS);
        { heads }.find_map(|head| {
            let letters = alphabet(head);
            let number = |letter: &usize| letters.iter().position(|own| own == letter);
            let renamed = |part: &[usize]| part.iter().map(number).collect::<Option<Vec<_>>>();
            let seeds = head + 1..(word.len() / FORETOLD).min(usize::from(LARGEST_RADIX) * (head + 2));
            { seeds }.find_map(|later| {
                let mut search = Images { word: &word, images: vec![None; pieces.len()], tries: 0 };
                search.extend(head, later, word.len() / FORETOLD).then_some(())?;
                let letter = |&it: &usize| Some((pieces[it].to_vec(), renamed(search.images[it]?)?));
                let found = Self {
                    head: points[..=cuts[head]].to_vec(),
                    seed: renamed(&word[head..later])?,
                    letters: letters.iter().map(letter).collect::<Option<_>>()?,
                };
                found.numerations().next().map(|_| found.clone())
            })
        })
    }

    pub(super) fn is_periodic(&self) -> bool {
        self.letters.len() == 1
    }

    /// The numerations whose places grow as its words do, those with the fewest digits first.
    pub(super) fn numerations(&self) -> impl Iterator<Item = Numeration> + use<> {
        let mut lengths = vec![1.0; self.letters.len()];
        let mut growth = 0.0;
        for _ in 0..200 {
            let total = |lengths: &[f64]| self.seed.iter().map(|&letter| lengths[letter]).sum::<f64>();
            let next =
                self.letters.iter().map(|it| it.1.iter().map(|&letter| lengths[letter]).sum()).collect_vec();
            growth = total(&next) / total(&lengths);
            lengths = next.iter().map(|length| length / growth).collect();
        }
        let all =
            (1..=LARGEST_RADIX as i8).flat_map(|p| (-p..=p).filter_map(move |q| Numeration::new(p as u8, q)));
        all.filter(move |it| {
            (1..=MOST_DIGITS).any(|digits| (it.growth().powi(digits) / growth - 1.0).abs() < 1e-9)
        })
    }
}

impl Images<'_> {
    /// Whether the word from `source` on gives that from `target` on, with new images of `room` letters at most.
    fn extend(&mut self, mut source: usize, mut target: usize, room: usize) -> bool {
        let word = self.word;
        while target < word.len() {
            let Some(image) = self.images[word[source]] else {
                for length in 1..=LONGEST_IMAGE.min(room).min((word.len() - target) / 2) {
                    self.tries += 1;
                    self.images[word[source]] = Some(&word[target..target + length]);
                    if self.tries <= MOST_TRIES && self.extend(source + 1, target + length, room - length) {
                        return true;
                    }
                }
                self.images[word[source]] = None;
                return false;
            };
            if image.iter().zip(&word[target..]).any(|(a, b)| a != b) {
                return false;
            }
            (source, target) = (source + 1, target + image.len());
        }
        true
    }
}
