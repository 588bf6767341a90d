//! Three transactions whose log entries commit in any order, and a reader with a cursor.

use stateright::{Model, Property};

use crate::Safeguards;

const ENTRIES: usize = 3;

pub struct LogModel(pub Safeguards);

/// An entry's id is its index.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct State {
    is_committed: [bool; ENTRIES],
    /// The ids, in the order of their positions.
    positioned: Vec<usize>,
    cursor: usize,
    is_read: [bool; ENTRIES],
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    Commit(usize),
    AssignPosition,
    /// The reader may die before it has moved its cursor.
    Read {
        moves_cursor: bool,
    },
}

impl State {
    fn next_without_position(&self) -> Option<usize> {
        (0..ENTRIES).find(|id| self.is_committed[*id] && !self.positioned.contains(id))
    }

    /// The next entry, and the cursor after it.
    fn next_to_read(&self, guards: Safeguards) -> Option<(usize, usize)> {
        if guards.log_positions {
            return Some((*self.positioned.get(self.cursor)?, self.cursor + 1));
        }
        let id = (self.cursor..ENTRIES).find(|id| self.is_committed[*id])?;
        Some((id, id + 1))
    }
}

impl Model for LogModel {
    type State = State;
    type Action = Action;

    fn init_states(&self) -> Vec<State> {
        vec![State::default()]
    }

    fn actions(&self, _: &State, actions: &mut Vec<Action>) {
        actions.extend((0..ENTRIES).map(Action::Commit));
        actions.extend([
            Action::AssignPosition,
            Action::Read { moves_cursor: true },
            Action::Read { moves_cursor: false },
        ]);
    }

    fn next_state(&self, last: &State, action: Action) -> Option<State> {
        let mut state = last.clone();
        match action {
            Action::Commit(id) => state.is_committed[id] = true,
            Action::AssignPosition => state.positioned.push(last.next_without_position()?),
            Action::Read { moves_cursor } => {
                let (id, cursor) = last.next_to_read(self.0)?;
                state.is_read[id] = true;
                if moves_cursor {
                    state.cursor = cursor;
                }
            }
        }
        Some(state)
    }

    fn properties(&self) -> Vec<Property<Self>> {
        vec![
            Property::always("a reader that has caught up has read every entry", |model: &Self, state: &State| {
                let has_caught_up = state.next_without_position().is_none() && state.next_to_read(model.0).is_none();
                !has_caught_up || state.is_read == state.is_committed
            }),
            Property::sometimes("positions reverse the ids", |_, state: &State| state.positioned == [2, 1, 0]),
        ]
    }
}
