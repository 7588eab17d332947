//! Turns conditions of linear arithmetic into automata. Every variable stands for a natural number.

use hashbrown::HashMap;
use itertools::Itertools;
use num_integer::Integer;
use num_traits::{One, Signed, ToPrimitive};

use super::{SCRATCH, VALUE};
use crate::game::{Budget, Error, Int, Result, deeper};
use crate::linear::{Atom, Cond, Fact, Term, Test};
use crate::prove::automata::{Automaton, Numeration, Track};

/// Up to this modulus an automaton follows the remainders, and needs no track for a quotient.
const SMALL_MODULUS: i64 = 128;

/// What is known of a solved game, as automata over its fields.
#[derive(Clone, Copy, Default)]
pub(crate) struct Facts<'a> {
    pub valid: Option<&'a Automaton>,
    pub loss: Option<&'a Automaton>,
    pub draw: Option<&'a Automaton>,
    pub ended: Option<&'a Automaton>,
    pub grundy: Option<&'a Automaton>,
}

pub(crate) struct Compiler<'a> {
    numeration: Numeration,
    facts: Facts<'a>,
    budget: &'a Budget,
    /// Linear constraints on the tracks from 0, by coefficients, constant and test.
    constraints: HashMap<(Vec<Int>, Int, Test), Automaton>,
    next_track: Track,
}

/// One way in which an atom gets its value.
struct Case {
    /// Where it applies. It also defines the `hidden` tracks.
    when: Automaton,
    value: Term,
    hidden: Vec<Track>,
}

impl<'a> Compiler<'a> {
    pub(crate) fn new(numeration: Numeration, budget: &'a Budget) -> Self {
        Self { numeration, facts: Facts::default(), budget, constraints: HashMap::new(), next_track: SCRATCH }
    }

    pub(crate) fn knowing(self, facts: Facts<'a>) -> Self {
        Self { facts, ..self }
    }

    pub(crate) fn budget(&self) -> &'a Budget {
        self.budget
    }

    pub(crate) fn numeration(&self) -> Numeration {
        self.numeration
    }

    /// A track that nothing else uses.
    pub(crate) fn fresh(&mut self) -> Track {
        self.next_track += 1;
        self.next_track
    }

    /// The values of a condition's variables for which it holds. It may leave out those that do not matter.
    pub(crate) fn compile(&mut self, condition: &Cond) -> Result<Automaton> {
        let budget = self.budget;
        deeper(|| match condition {
            Cond::Const(true) => Automaton::everything(self.numeration, &[], budget),
            Cond::Const(false) => Ok(Automaton::nothing(self.numeration)),
            Cond::Zero(term) => self.compare(term, Test::Zero),
            Cond::NotNegative(term) => self.compare(term, Test::NotNegative),
            Cond::Not(inner) => self.compile(inner)?.complement(budget),
            Cond::And(_) => self.restrict(&Automaton::everything(self.numeration, &[], budget)?, condition),
            Cond::Or(any) => {
                let sets: Vec<_> = any.iter().map(|each| self.compile(each)).try_collect()?;
                Automaton::union(self.numeration, sets, budget)
            }
            Cond::Exists(inside) => {
                let (each, body) = &**inside;
                let counter = self.fresh();
                let value = each.after(counter);
                let round = Cond::all([each.reaches(&value), body.substitute(&[(each.var, value)])]);
                self.compile(&round)?.exists(&[counter], budget)
            }
            Cond::Is(Fact::Valid, position) => self.apply(self.facts.valid, position, VALUE),
            Cond::Is(Fact::Loss, position) => self.apply(self.facts.loss, position, VALUE),
            Cond::Is(Fact::Draw, position) => self.apply(self.facts.draw, position, VALUE),
            Cond::Is(Fact::Ended, position) => self.apply(self.facts.ended, position, VALUE),
        })
    }

    /// The members of a set for which a condition holds.
    pub(crate) fn restrict(&mut self, set: &Automaton, condition: &Cond) -> Result<Automaton> {
        let mut rest = set.clone();
        for conjunct in condition.conjuncts() {
            if !rest.is_empty() {
                rest = rest.and(&self.compile(conjunct)?, self.budget)?;
            }
        }
        Ok(rest)
    }

    fn passes(&mut self, term: Term, test: Test) -> Result<Automaton> {
        self.compile(&if test == Test::Zero { Cond::zero(term) } else { Cond::not_negative(term) })
    }

    /// Replaces the atoms that are no variables, one at a time.
    fn compare(&mut self, term: &Term, test: Test) -> Result<Automaton> {
        let Some((atom, factor)) = term.parts().iter().find(|part| !matches!(part.0, Atom::Var(_))) else {
            return self.constraint(term, test);
        };
        if let (Atom::Mod(inner, modulus), Test::Zero, 1, true) =
            (atom, test, term.parts().len(), factor.is_one())
        {
            return self.has_remainder(inner, modulus, &(-term.constant()).into());
        }
        let mut sets = Vec::new();
        for Case { when, value, hidden } in self.cases(atom)?.into_iter().filter(|case| !case.when.is_empty())
        {
            let rest = self.passes(term.replace(atom, &value), test)?;
            sets.push(when.and(&rest, self.budget)?.exists(&hidden, self.budget)?);
        }
        Automaton::union(self.numeration, sets, self.budget)
    }

    /// A term of variables alone.
    fn constraint(&mut self, term: &Term, test: Test) -> Result<Automaton> {
        let var = |(atom, _): &(Atom, Int)| if let Atom::Var(var) = atom { Some(*var) } else { None };
        let tracks = term.parts().iter().filter_map(var).collect_vec();
        let key =
            (term.parts().iter().map(|part| part.1.clone()).collect_vec(), term.constant().clone(), test);
        if !self.constraints.contains_key(&key) {
            let terms = key.0.iter().cloned().enumerate().collect_vec();
            let built = Automaton::linear(self.numeration, &terms, &key.1, test, self.budget)?;
            self.constraints.insert(key.clone(), built);
        }
        self.constraints[&key].renamed(|index| tracks[index], self.budget)
    }

    /// Cases that cover all values of the variables, and agree where they overlap.
    fn cases(&mut self, atom: &Atom) -> Result<Vec<Case>> {
        let own = self.fresh();
        let defined = |when, value| Case { when, value, hidden: vec![own] };
        match atom {
            Atom::Var(_) => self.either(Cond::Const(true), &atom.clone().into(), &Term::default()),
            Atom::Min(pair) => self.either(Cond::at_most(&pair[0], &pair[1]), &pair[0], &pair[1]),
            Atom::Max(pair) => self.either(Cond::at_most(&pair[0], &pair[1]), &pair[1], &pair[0]),
            Atom::If(choice) => self.either(choice.0.clone(), &choice.1, &choice.2),
            Atom::Mod(term, modulus) => {
                Ok(vec![defined(self.has_remainder(term, modulus, &Term::var(own))?, Term::var(own))])
            }
            Atom::Div(term, divisor) => {
                let case = |(quotient, _): (Term, bool)| {
                    let rest = &**term - &(&quotient * divisor);
                    let fits =
                        Cond::all([Cond::less(&rest, &divisor.clone().into()), Cond::not_negative(rest)]);
                    Ok(defined(self.compile(&fits)?, quotient))
                };
                signed(own, term).map(case).collect()
            }
            Atom::Xor(terms) => self.xor(terms),
            Atom::Grundy(position) => {
                Ok(vec![defined(self.apply(self.facts.grundy, position, own)?, Term::var(own))])
            }
        }
    }

    fn either(&mut self, condition: Cond, then: &Term, otherwise: &Term) -> Result<Vec<Case>> {
        let holds = self.compile(&condition)?;
        let sides = [(holds.complement(self.budget)?, otherwise), (holds, then)];
        Ok(sides.map(|(when, value)| Case { when, value: value.clone(), hidden: Vec::new() }).into())
    }

    /// Where `term % modulus == remainder`.
    fn has_remainder(&mut self, term: &Term, modulus: &Int, remainder: &Term) -> Result<Automaton> {
        let own = self.fresh();
        let proper = Cond::all([
            Cond::not_negative(remainder.clone()),
            Cond::less(remainder, &modulus.clone().into()),
        ]);
        let difference = term - remainder;
        let is_plain = difference.parts().iter().all(|part| matches!(part.0, Atom::Var(_)));
        if let Some(small) = modulus.to_i64().filter(|&it| is_plain && it <= SMALL_MODULUS) {
            let constant = difference.constant();
            let reduced = &difference - &(constant - constant.mod_floor(modulus)).into();
            let multiples = self.constraint(&reduced, Test::MultipleOf(small))?;
            return self.restrict(&multiples, &proper);
        }
        let mut sets = Vec::new();
        for (quotient, _) in signed(own, term) {
            let divides =
                Cond::all([proper.clone(), Cond::equal(term, &(&(&quotient * modulus) + remainder))]);
            sets.push(self.compile(&divides)?.exists(&[own], self.budget)?);
        }
        Automaton::union(self.numeration, sets, self.budget)
    }

    /// A negative operand is the complement `~u` of a natural number, and each complements the result.
    fn xor(&mut self, terms: &[Term]) -> Result<Vec<Case>> {
        let tracks = (0..=terms.len()).map(|_| self.fresh()).collect_vec();
        let mut cases = vec![(Automaton::xor(self.numeration, &tracks, self.budget)?, false)];
        for (term, &track) in terms.iter().zip(&tracks[1..]) {
            let mut longer = Vec::new();
            for (value, is_negative) in signed(track, term) {
                let operand = self.compile(&Cond::equal(term, &value))?;
                for (so_far, is_flipped) in cases.iter().filter(|_| !operand.is_empty()) {
                    let joined = so_far.and(&operand, self.budget)?.exists(&[track], self.budget)?;
                    longer.push((joined, *is_flipped != is_negative));
                }
            }
            cases = longer;
        }
        let result = |is_flipped| if is_flipped { complement(tracks[0]) } else { Term::var(tracks[0]) };
        Ok(cases
            .into_iter()
            .map(|(when, is_flipped)| Case { when, value: result(is_flipped), hidden: vec![tracks[0]] })
            .collect())
    }

    /// A fact at a position that is given by terms, with its Grundy value, if it has one, on track `value`.
    pub(crate) fn apply(
        &mut self,
        fact: Option<&Automaton>,
        position: &[Term],
        value: Track,
    ) -> Result<Automaton> {
        let fact = fact.ok_or_else(|| Error::undefined("the law does not give this value"))?;
        let tracks = position.iter().map(|term| term.as_var().unwrap_or_else(|| self.fresh())).collect_vec();
        let mut set =
            fact.renamed(|track| if track == VALUE { value } else { tracks[track] }, self.budget)?;
        for (term, &track) in position.iter().zip(&tracks).filter(|(term, _)| term.as_var().is_none()) {
            set =
                self.restrict(&set, &Cond::equal(term, &Term::var(track)))?.exists(&[track], self.budget)?;
        }
        Ok(set)
    }
}

/// `~track`, which runs through the negative numbers.
pub(crate) fn complement(track: Track) -> Term {
    &-&Term::var(track) + -1
}

/// The ways in which a track can stand for an int with the sign of `like`, and whether each is negative.
pub(crate) fn signed(track: Track, like: &Term) -> impl Iterator<Item = (Term, bool)> + Clone + use<> {
    let negative = (!is_plainly_natural(like)).then(|| (complement(track), true));
    [(Term::var(track), false)].into_iter().chain(negative)
}

/// Whether a term's form shows that it is never negative.
pub(super) fn is_plainly_natural(term: &Term) -> bool {
    let is_natural =
        |(atom, factor): &(Atom, Int)| matches!(atom, Atom::Var(_) | Atom::Mod(..)) && factor.is_positive();
    !term.constant().is_negative() && term.parts().iter().all(is_natural)
}
