//! A game that proofs can be about, and what its rules suggest to the guessers.

use std::cell::RefCell;
use std::sync::Arc;

use itertools::Itertools;
use num_traits::{Signed, ToPrimitive};

use super::automata::Numeration;
use super::chart::Chart;
use super::kernel::{Compiler, Descent, Encoding, Model, Obstacle, Proof, Verdict};
use super::law::{Form, Law};
use super::theorem::Theorem;
use crate::game::{Budget, Convention, Int, Result};
use crate::linear::{Atom, Cond, Fact, Node, System, Term};

/// The greatest base that a factor in the rules suggests.
const LARGEST_BASE: u8 = 16;

const NOTHING_VALID: &str = "no position of natural numbers is valid";

/// A checked model, with its automata in the numerations that have been needed.
pub(crate) struct Subject {
    pub(super) model: Arc<Model>,
    /// The greatest value of each field, where there is one.
    pub(super) bounds: Vec<Option<Int>>,
    pub(super) chart: Chart,
    /// The rules in the chart's coordinates, which are the model's fields, and as they were read.
    pub(super) system: System,
    pub(super) original: System,
    pub(super) convention: Convention,
    encodings: RefCell<Vec<Arc<Encoding>>>,
}

impl Subject {
    /// The game within a chart, which no move may leave.
    pub(crate) fn new(
        original: &System,
        convention: Convention,
        chart: Chart,
        budget: &Budget,
    ) -> Result<Result<Self, Obstacle>> {
        let system = chart.transformed(original);
        let (model, binary) = match Model::new(&system, convention, &chart.region(), budget)? {
            Ok(checked) => checked,
            Err(obstacle) => return Ok(Err(obstacle)),
        };
        if binary.domain.is_empty() {
            return Ok(Err(NOTHING_VALID.into()));
        }
        Ok(Ok(Self {
            bounds: (0..model.width).map(|field| binary.domain.greatest(field, budget)).try_collect()?,
            model: Arc::new(model),
            chart,
            system,
            original: original.clone(),
            convention,
            encodings: RefCell::new(vec![Arc::new(binary)]),
        }))
    }

    pub(crate) fn always_ends(&self) -> bool {
        self.model.descent.is_some()
    }

    /// Whether every move was shown to lower the sum of all fields.
    pub(super) fn lowers_sum(&self) -> bool {
        let measure = self.model.descent.as_ref().and_then(Descent::measure);
        let moving = (0..self.model.width).filter(|&field| !self.system.keeps(field));
        measure == Some(&moving.map(Term::var).sum())
    }

    /// Whether a valid position has these values in some fields.
    pub(crate) fn meets(&self, slice: &[(usize, Int)], budget: &Budget) -> Result<bool> {
        let fields = self.chart.fields();
        let is_on =
            Cond::all(slice.iter().map(|(field, value)| Cond::equal(&fields[*field], &value.clone().into())));
        let domain = &self.encoding(Numeration::BINARY, budget)?.domain;
        Ok(!Compiler::new(Numeration::BINARY, budget).restrict(domain, &is_on)?.is_empty())
    }

    /// Tells whether coordinates are within the chart.
    pub(super) fn region(&self) -> impl Fn(&[i64]) -> bool + use<> {
        let spans = self.chart.spans();
        move |position| spans.iter().zip(position).all(|(span, &value)| span.contains(value))
    }

    /// The law need not know of draws.
    pub(super) fn theorem(&self, mut law: Law, proof: Proof, encoding: Arc<Encoding>) -> Theorem {
        if !proof.draws().is_empty() {
            law.form = Form::Drawn(Box::new([law.form, Form::Automaton(proof.draws().clone())]));
        }
        let (model, chart, is_abridged) = (self.model.clone(), self.chart.clone(), self.system.is_abridged);
        Theorem { law, proof, model, encoding, chart, is_abridged }
    }

    /// The theorem about the positions whose fields add up to at most `sum`, from a law that holds below that.
    pub(super) fn prove_up_to(&self, law: Law, sum: &Int, budget: &Budget) -> Result<Option<Theorem>> {
        let encoding = self.encoding(law.form.numeration().unwrap_or(Numeration::BINARY), budget)?;
        let guess = law.form.encode(law.quantity, &mut Compiler::new(encoding.numeration(), budget))?;
        let proof =
            encoding.check_up_to(sum, &guess, law.quantity, budget)?.filter(|_| self.chart.is_plain());
        Ok(proof.map(|proof| {
            self.theorem(Law { form: Form::Automaton(proof.values().clone()), ..law }, proof, encoding)
        }))
    }

    /// Whether outcomes can be proved only by way of Grundy values.
    pub(crate) fn splits(&self) -> bool {
        self.model.splits()
    }

    /// Whether Grundy values can be proved.
    pub(crate) fn is_normal(&self) -> bool {
        self.model.is_normal() && self.always_ends()
    }

    pub(super) fn encoding(&self, numeration: Numeration, budget: &Budget) -> Result<Arc<Encoding>> {
        if let Some(known) = self.encodings.borrow().iter().find(|known| known.numeration() == numeration) {
            return Ok(known.clone());
        }
        let encoding = Arc::new(Encoding::new(&self.model, numeration, budget)?);
        self.encodings.borrow_mut().push(encoding.clone());
        Ok(encoding)
    }

    /// The theorem that a law holds, or else the least position at which the induction fails.
    pub(super) fn prove(&self, law: Law, budget: &Budget) -> Result<Result<Theorem, Vec<Int>>> {
        let encoding = self.encoding(law.form.numeration().unwrap_or(Numeration::BINARY), budget)?;
        let guess = law.form.encode(law.quantity, &mut Compiler::new(encoding.numeration(), budget))?;
        Ok(match encoding.check(&guess, law.quantity, budget)? {
            Verdict::Proved(proof) => Ok(self.theorem(law, *proof, encoding)),
            Verdict::FailsAt(position) => Err(position),
        })
    }

    /// The laws that a claim spells out: `loss == ...` or `grundy == ...`.
    pub(super) fn hint(&self, claim: &Cond) -> Option<Form> {
        let fields: Arc<[Term]> = (0..self.model.width).map(Term::var).collect();
        if !self.chart.is_plain() {
            return None;
        }
        if let Cond::Zero(term) = claim {
            let grundy = Atom::Grundy(fields);
            let sign = term.parts().iter().find(|part| part.0 == grundy && part.1.abs() == 1.into())?;
            let value = &term.replace(&grundy, &Term::default()) * &-&sign.1;
            return value.at(&vec![Int::ZERO; self.model.width]).map(|_| Form::Grundy(value));
        }
        let at_losses = claim.given(&[Cond::Is(Fact::Loss, fields.clone()), !Cond::Is(Fact::Draw, fields)]);
        let mut is_plain = true;
        at_losses.visit(&mut |node| is_plain &= !matches!(node, Node::Fact | Node::Atom(Atom::Grundy(_))));
        (is_plain && at_losses.at(&vec![Int::ZERO; self.model.width]).is_some())
            .then_some(Form::Loss(at_losses))
    }

    /// The bases in which the rules' multiplications and divisions are shifts.
    pub(super) fn bases(&self) -> Vec<u8> {
        let mut factors = Vec::new();
        self.visit(&mut |node| match node {
            Node::Atom(Atom::Div(_, divisor)) => factors.push(divisor.clone()),
            Node::Term(term) => factors.extend(term.parts().iter().map(|part| part.1.abs())),
            _ => {}
        });
        // The powers of 2 and 3 are covered by those bases.
        let is_new = |base: &u8| (5..=LARGEST_BASE).contains(base) && ![8, 9, 16].contains(base);
        factors.iter().filter_map(ToPrimitive::to_u8).filter(is_new).sorted().dedup().collect()
    }

    /// The sizes of the constants that the rules add or compare with, ascending.
    pub(super) fn constants(&self) -> Vec<Int> {
        let mut constants = Vec::new();
        self.visit(&mut |node| {
            if let Node::Term(term) = node {
                constants.push(term.constant().abs());
            }
        });
        constants.into_iter().sorted().dedup().collect()
    }

    fn visit(&self, visit: &mut dyn FnMut(Node<'_>)) {
        let Model { domain, steps, over, last_mover_wins, .. } = &*self.model;
        [domain, over, last_mover_wins]
            .into_iter()
            .chain(steps.iter().map(|step| &step.guard))
            .for_each(|it| it.visit(visit));
        steps.iter().flat_map(|step| &step.parts).flatten().for_each(|term| term.visit(visit));
    }
}
