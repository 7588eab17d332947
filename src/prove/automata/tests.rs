//! Holds every operation against plain arithmetic on small numbers.

use itertools::{Itertools, iproduct};

use super::{Automaton, Numeration};
use crate::game::{Budget, ErrorKind, Int, Limit};
use crate::linear::Test;

fn numerations() -> impl Iterator<Item = Numeration> {
    [(2, 0), (3, 0), (1, 1), (2, 1), (2, 2), (4, -1), (5, -2)]
        .into_iter()
        .filter_map(|(p, q)| Numeration::new(p, q))
}

fn ints(values: &[i64]) -> Vec<Int> {
    values.iter().map(|&value| value.into()).collect()
}

/// A constraint on tracks 0 and 1.
#[derive(Clone, Copy, Debug)]
struct Constraint(i64, i64, i64, Test);

impl Constraint {
    fn random(random: &mut fastrand::Rng) -> Self {
        let reach = if random.u8(..4) == 0 { 200 } else { 12 };
        let sign = if random.bool() { Test::Zero } else { Test::NotNegative };
        Self(random.i64(-4..=4), random.i64(-4..=4), random.i64(-reach..=reach), sign)
    }

    fn holds(self, x: i64, y: i64) -> bool {
        let sum = self.0 * x + self.1 * y + self.2;
        if self.3 == Test::Zero { sum == 0 } else { sum >= 0 }
    }

    fn automaton(self, numeration: Numeration) -> Automaton {
        let terms = [(0, self.0.into()), (1, self.1.into())];
        Automaton::linear(numeration, &terms, &self.2.into(), self.3, &Budget::default()).unwrap()
    }
}

#[test]
fn numerals_are_unique_well_formed_and_ordered() {
    for numeration in numerations() {
        let numerals = (0..500).map(|n| numeration.digits(&n.into(), 14)).collect_vec();
        assert!(numerals.is_sorted_by(|a, b| a < b));
        for (number, digits) in numerals.iter().enumerate() {
            assert_eq!(numeration.value(digits), number.into());
            assert!(
                digits.iter().try_fold(false, |is_tight, &digit| numeration.after(is_tight, digit)).is_some()
            );
        }
        let all = Automaton::everything(numeration, &[0], &Budget::default()).unwrap();
        let count = all.first(&[0], 5, usize::MAX, &Budget::default()).unwrap().len();
        assert_eq!(Some(count.into()), numeration.places().nth(5));
    }
}

#[test]
fn logic_agrees_with_arithmetic() {
    let (budget, mut random) = (&Budget::default(), fastrand::Rng::with_seed(1));
    for (numeration, _) in iproduct!(numerations().collect_vec(), 0..12) {
        let (f, g) = (Constraint::random(&mut random), Constraint::random(&mut random));
        let (a, b) = (f.automaton(numeration), g.automaton(numeration));
        let [both, either, only, one] =
            [Automaton::and, Automaton::or, Automaton::minus, Automaton::differences]
                .map(|op| op(&a, &b, budget).unwrap());
        let (not, swapped) = (a.complement(budget).unwrap(), a.renamed(|track| 1 - track, budget).unwrap());
        let (some, diagonal) = (both.exists(&[1], budget).unwrap(), a.renamed(|_| 7, budget).unwrap());
        for _ in 0..150 {
            let (x, y) = (random.i64(0..70), random.i64(0..70));
            let (p, q, point) = (f.holds(x, y), g.holds(x, y), ints(&[x, y]));
            let said = [&a, &both, &either, &only, &one, &not, &swapped].map(|set| set.contains(&point));
            assert_eq!(said, [p, p && q, p || q, p && !q, p != q, !p, f.holds(y, x)], "{f:?} {g:?} {x} {y}");
            assert_eq!(some.contains(&point[..1]), (0..600).any(|y| f.holds(x, y) && g.holds(x, y)));
            assert_eq!(diagonal.contains(&point[..1]), f.holds(x, x));
        }
        assert_eq!(not.complement(budget).unwrap(), a);
        assert_eq!(only.or(&both, budget).unwrap(), a);
    }
}

#[test]
fn lists_and_counts_agree_with_a_walk() {
    let (budget, mut random) = (&Budget::default(), fastrand::Rng::with_seed(2));
    for (numeration, _) in iproduct!(numerations().collect_vec(), 0..10) {
        let (f, cap) = (Constraint::random(&mut random), Constraint(-1, -2, 40, Test::NotNegative));
        let set = f.automaton(numeration).and(&cap.automaton(numeration), budget).unwrap();
        let members =
            iproduct!(0..=40, 0..=40).filter(|&(y, x)| f.holds(x, y) && cap.holds(x, y)).collect_vec();
        let listed = set.first(&[1, 0], set.longest().unwrap(), 50, budget).unwrap();
        assert_eq!(listed, members.iter().take(50).map(|&(y, x)| ints(&[y, x])).collect_vec());
        assert_eq!(set.greatest(0, budget).unwrap(), members.iter().map(|m| m.1.into()).max());
        assert_eq!(set.shortest(), members.iter().map(|&(y, x)| numeration.length(&x.max(y).into())).min());
        let inside = members.iter().filter(|(y, x)| (3..=29).contains(x) && *y <= 11).collect_vec();
        let tally = set.tally(&[(3.into(), 29.into()), ((-5).into(), 11.into())], budget).unwrap();
        assert_eq!(tally.count, inside.len().into());
        assert_eq!(tally.sums, ints(&[inside.iter().map(|m| m.1).sum(), inside.iter().map(|m| m.0).sum()]));
    }
}

#[test]
fn a_huge_constant_costs_only_its_digits() {
    let (budget, huge) = (&Budget::default(), Int::from(10).pow(30));
    for numeration in [Numeration::BINARY, Numeration::FIBONACCI] {
        let above =
            Automaton::linear(numeration, &[(0, 1.into())], &-&huge, Test::NotNegative, budget).unwrap();
        assert!(above.states() < 1000 && above.longest().is_none());
        assert_eq!(above.first(&[0], above.shortest().unwrap(), 1, budget).unwrap(), [[huge.clone()]]);
        assert_eq!(above.complement(budget).unwrap().greatest(0, budget).unwrap(), Some(&huge - 1));
    }
}

#[test]
fn xor_needs_a_binary_base() {
    let budget = &Budget::default();
    let xor = Automaton::xor(Numeration::BINARY, &[4, 0, 2], budget).unwrap();
    assert!(iproduct!(0..9, 0..9, 0..17).all(|(a, b, c)| xor.contains(&ints(&[a, b, c])) == (a ^ b == c)));
    assert!(Automaton::xor(Numeration::FIBONACCI, &[0, 1, 2], budget).is_err());
}

#[test]
fn growth_stops_at_the_memory_limit() {
    let terms = [(0, 1_000_003.into()), (1, (-999_983).into())];
    let budget = Budget::default().with_memory(1 << 20);
    let error = Automaton::linear(Numeration::BINARY, &terms, &Int::ZERO, Test::Zero, &budget).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Limit(Limit::Memory));
}

#[test]
fn related_tuples_are_those_of_a_projection() {
    let (budget, mut random, mut proper) = (&Budget::default(), fastrand::Rng::with_seed(4), 0);
    for (numeration, _) in iproduct!(numerations().collect_vec(), 0..14) {
        // The members share a track with the tuples, or have none in common.
        let (first, second) = (if random.bool() { 1 } else { 3 }, 2);
        let own = Constraint::random(&mut random).automaton(numeration);
        let members = Constraint(random.i64(1..=2), -1, random.i64(-2..=2), Test::Zero).automaton(numeration);
        let members = members.renamed(|track| [first, second][track], budget).unwrap();
        let constraint = |_| {
            let factors = [random.usize(..2), [first, second][random.usize(..2)]].into_iter().dedup();
            let factors = factors.map(|track| (track, random.i64(-2..=2))).collect_vec();
            let test =
                [Test::Zero, Test::MultipleOf(3), Test::NotNegative, Test::NotNegative][random.usize(..4)];
            crate::linear::Constraint { factors, constant: random.i64(-3..=3), test }
        };
        let constraints = (0..2).map(constraint).collect_vec();
        let (mut all, related) = (members.clone(), own.related(&members, &constraints, budget).unwrap());
        for it in &constraints {
            let terms = it.factors.iter().map(|&(track, factor)| (track, factor.into())).collect_vec();
            let fitting =
                Automaton::linear(numeration, &terms, &it.constant.into(), it.test, budget).unwrap();
            all = all.and(&fitting, budget).unwrap();
        }
        let projected = own.and(&all.project(&[0, 1], budget).unwrap(), budget).unwrap();
        assert_eq!(related, projected, "{numeration}: {constraints:?}");
        proper += usize::from(!related.is_empty() && related != own);
    }
    assert!(proper > 20, "{proper}");
}
