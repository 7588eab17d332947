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

const NAMES: [char; 8] = ['A', 'B', 'C', 'D', 'E', 'F', 'G', 'H'];
const MOST_LETTERS: usize = NAMES.len();
const LONGEST_IMAGE: usize = 80;

/// The most letters before the tail, and the most images that are tried for one pair of tails.
const LONGEST_HEAD: usize = 24;
const MOST_TRIES: usize = 600;

/// The word must be this many times as long as the seed, and as all the images together, so that most of it is foretold.
const FORETOLD: usize = 4;

/// Steps along an irrational line repeat for long stretches too, but not this often.
const SURE_REPEATS: usize = 32;

/// The most that one digit multiplies by, and the most digits for one round of a substitution.
const LARGEST_RADIX: u8 = 24;
const MOST_DIGITS: i32 = 8;

/// How many rounds of a substitution show its growth. Their lengths still fit a float.
const ROUNDS: usize = 140;

/// Endlessly many points: the `head`, and from its last point on the steps of w, s(w), s(s(w)), ...
#[derive(Clone, Debug)]
pub(in crate::prove) struct Substitution {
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
    /// One that gives these points. It is periodic, or has a numeration, which may be given.
    pub(super) fn fit(points: &[Point], numeration: Option<Numeration>) -> Option<Self> {
        let steps = points.iter().tuple_windows().map(|(a, b)| [b[0] - a[0], b[1] - a[1]]).collect_vec();
        let cycle = Cycle::find(&steps).filter(|cycle| FORETOLD * cycle.period <= steps.len());
        let periodic = |cycle: Cycle| {
            let letters = vec![(steps[cycle.start..cycle.end()].to_vec(), vec![0, 0])];
            Self { head: points[..=cycle.start].to_vec(), seed: vec![0], letters }
        };
        if let Some(cycle) = cycle.filter(|cycle| cycle.period * SURE_REPEATS <= steps.len()) {
            return Some(periodic(cycle));
        }
        // A period is a substitution in every base.
        let suits = |own: Numeration| {
            numeration.is_none_or(|given| given == own) && (cycle.is_none() || own.recurrence().1 != 0)
        };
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
            .find_map(|cuts| Self::cut(points, &steps, &cuts, &suits))
            .or(cycle.filter(|_| numeration.is_none()).map(periodic))
    }

    fn cut(
        points: &[Point],
        steps: &[Point],
        cuts: &[usize],
        suits: &dyn Fn(Numeration) -> bool,
    ) -> Option<Self> {
        let mut pieces = IndexSet::new();
        let word =
            cuts.iter().tuple_windows().map(|(&a, &b)| pieces.insert_full(&steps[a..b]).0).collect_vec();
        let alphabet = |from: usize| word[from..].iter().copied().unique().collect_vec();
        // A letter that soon stops occurring would have any image.
        let lasting = alphabet(word.len() / 4).len();
        let heads = (0..=LONGEST_HEAD.min(word.len() / 16))
            .filter(|&head| lasting <= MOST_LETTERS && alphabet(head).len() == lasting);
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
                found.numerations().any(suits).then_some(found)
            })
        })
    }

    pub(super) fn is_periodic(&self) -> bool {
        self.letters.len() == 1
    }

    /// What the images of the seed weigh, given what some steps do. The ratios have settled long before the last.
    fn weights(&self, weight: impl Fn(&[Point]) -> f64) -> [f64; ROUNDS] {
        let mut weights = self.letters.iter().map(|letter| weight(&letter.0)).collect_vec();
        std::array::from_fn(|_| {
            let total = |word: &[usize]| word.iter().map(|&letter| weights[letter]).sum::<f64>();
            let seed = total(&self.seed);
            weights = self.letters.iter().map(|letter| total(&letter.1)).collect();
            seed
        })
    }

    /// What the second field over the first tends to.
    pub(in crate::prove) fn slope(&self) -> f64 {
        let [a, b] = [0, 1]
            .map(|field| self.weights(|steps| steps.iter().map(|it| it[field] as f64).sum())[ROUNDS - 1]);
        b / a
    }

    /// Its head, and the words of its steps.
    pub(in crate::prove) fn words(&self) -> [String; 2] {
        let points = |points: &[Point]| points.iter().map(|[a, b]| format!("({a}, {b})")).join(" ");
        let word = |word: &[usize]| {
            let run = |(count, &letter): (usize, &usize)| match count {
                1 => NAMES[letter].to_string(),
                _ => format!("{}^{count}", NAMES[letter]),
            };
            word.iter().dedup_with_count().map(run).join(" ")
        };
        let images = NAMES.iter().zip(&self.letters).map(|(name, it)| format!("s({name}) = {}", word(&it.1)));
        let steps = NAMES.iter().zip(&self.letters).map(|(name, it)| format!("{name} = {}", points(&it.0)));
        [
            points(&self.head),
            [format!("W = {}", word(&self.seed))].into_iter().chain(images).chain(steps).join(", "),
        ]
    }

    /// The numerations whose places grow as its words do, those with the fewest digits first.
    pub(super) fn numerations(&self) -> impl Iterator<Item = Numeration> + use<> {
        let [.., before, last] = self.weights(|steps| steps.len() as f64);
        let growth = last / before;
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

#[cfg(test)]
mod tests {
    use super::super::learn::Sample;
    use super::super::tiles::Tiles;
    use super::*;

    /// The upper losses of the (s, t)-Wythoff game, by Fraenkel's recurrence.
    fn losses(s: i64, t: i64, count: i64) -> Vec<Point> {
        let (mut used, mut least) = (std::collections::BTreeSet::new(), 0);
        let pair = |n: i64| {
            least = (least..).find(|it| !used.contains(it)).unwrap();
            used.extend([least, s * least + t * n]);
            [least, s * least + t * n]
        };
        (0..count).map(pair).collect()
    }

    #[test]
    fn a_few_losses_give_the_numeration_and_all_later_losses() {
        for (s, t) in [(1, 1), (1, 3), (2, 2), (4, 3)] {
            let all = losses(s, t, 6000);
            let found = Substitution::fit(&all[..400], None).unwrap();
            assert_eq!(found.numerations().next(), Numeration::new((s + t - 1) as u8, s as i8));
            let tiles = Tiles::of(&[found]);
            assert!(all.iter().all(|&[a, b]| tiles.contains(&[a, b]) && !tiles.contains(&[a, b + 1])));
        }
    }

    #[test]
    fn random_steps_have_no_substitution() {
        let mut random = fastrand::Rng::with_seed(0);
        let points = std::iter::successors(Some([0, 0]), |&[a, b]| Some([a + 1, b + random.i64(1..=2)]));
        assert!(Substitution::fit(&points.take(300).collect_vec(), None).is_none());
    }
}
