//! An order and a tombstone racing for one number, a statement at a time.
//!
//! The placement model takes each of these transactions as one step. This shows that it may.

use stateright::{Model, Property};

use crate::Safeguards;

pub struct TombstoneModel(pub Safeguards);

/// Of the order's transaction and the tombstone's, which run the same steps on their own tables.
type Stages = [Stage; 2];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Stage {
    NotBegun,
    Inserted,
    FoundNoRival,
    Committed,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    Proceed(usize),
    /// After a crash or a deadlock. The transaction may then run again.
    RollBack(usize),
}

impl Model for TombstoneModel {
    type State = Stages;
    type Action = Action;

    fn init_states(&self) -> Vec<Stages> {
        vec![[Stage::NotBegun; 2]]
    }

    fn actions(&self, _: &Stages, actions: &mut Vec<Action>) {
        actions.extend([Action::Proceed(0), Action::Proceed(1), Action::RollBack(0), Action::RollBack(1)]);
    }

    fn next_state(&self, last: &Stages, action: Action) -> Option<Stages> {
        let (Action::Proceed(side) | Action::RollBack(side)) = action;
        let rival = last[1 - side];
        let mut stages = *last;
        stages[side] = match (action, last[side]) {
            (_, Stage::Committed) => return None,
            (Action::RollBack(_), _) => Stage::NotBegun,
            (_, Stage::NotBegun) => Stage::Inserted,
            (_, Stage::Inserted) if rival == Stage::Committed => Stage::NotBegun,
            // A locking read waits for a row that is not yet committed, and a plain one does not see it.
            (_, Stage::Inserted) if rival != Stage::NotBegun && self.0.locking_read => return None,
            (_, Stage::Inserted) => Stage::FoundNoRival,
            (_, Stage::FoundNoRival) => Stage::Committed,
        };
        Some(stages)
    }

    fn properties(&self) -> Vec<Property<Self>> {
        vec![
            Property::always("no number has both an order and a tombstone", |_, stages: &Stages| {
                *stages != [Stage::Committed; 2]
            }),
            Property::sometimes("the order wins", |_, stages: &Stages| stages[0] == Stage::Committed),
            Property::sometimes("the tombstone wins", |_, stages: &Stages| stages[1] == Stage::Committed),
        ]
    }
}
