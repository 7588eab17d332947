//! The word that something is proved. It can be had only for what a kernel has made.

use std::sync::Arc;

use super::rows::RowTheorem;
use super::{Scope, Theorem};
use crate::game::Int;
use crate::heaps::{Repeat, Survey};
use crate::linear::Cond;

/// A proof, as an answer names it.
#[derive(Clone, Debug)]
pub(crate) struct Proved {
    method: String,
    /// What a certificate is written from, if this kind of proof has one.
    pub(super) source: Option<Arc<Source>>,
}

#[derive(Debug)]
pub(super) enum Source {
    Induction { theorem: Theorem, slice: Vec<(usize, Int)>, claim: Option<Cond> },
    Period(Survey),
}

impl Proved {
    /// With a `claim`, it is the proof of the law that the claim is then held against.
    pub(crate) fn by_induction(theorem: &Theorem, scope: &Scope, claim: Option<&Cond>) -> Self {
        let source =
            Source::Induction { theorem: theorem.clone(), slice: scope.slice.clone(), claim: claim.cloned() };
        Self { method: theorem.method(), source: Some(Arc::new(source)) }
    }

    /// `None` unless a periodicity theorem has taken the survey's period.
    pub(crate) fn by_period(survey: &Survey) -> Option<Self> {
        let source = || Some(Arc::new(Source::Period(survey.clone())));
        survey.proved.then(|| Self { method: survey.method.to_owned(), source: source() })
    }

    pub(crate) fn by_rows(theorem: &RowTheorem) -> Self {
        Self { method: theorem.method(), source: None }
    }

    pub(crate) fn by_repeat(repeat: Repeat) -> Self {
        Self { method: repeat.theorem().to_owned(), source: None }
    }

    pub(crate) fn method(&self) -> &str {
        &self.method
    }

    /// Whether it shows that some position is drawn.
    pub(crate) fn has_draws(&self) -> bool {
        matches!(self.source.as_deref(), Some(Source::Induction { theorem, .. }) if !theorem.proof.draws().is_empty())
    }

    /// Whether it is only about positions with given values in some fields.
    pub(crate) fn is_of_slice(&self) -> bool {
        matches!(self.source.as_deref(), Some(Source::Induction { slice, .. }) if !slice.is_empty())
    }
}
