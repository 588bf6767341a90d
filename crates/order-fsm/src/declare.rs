//! The syntax in which a table is declared.

/// Declares a status enum, an event enum and the edges between them. An event has exactly one target.
macro_rules! table {
    (
        subject $subject:literal;
        $Status:ident { $($(#[$status_doc:meta])* $code:literal $status:ident $status_name:literal,)+ }
        $Event:ident { $($(#[$event_doc:meta])* $event:ident $event_name:literal: $($from:ident)|+ => $to:ident,)+ }
    ) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize, utoipa::ToSchema))]
        #[cfg_attr(feature = "json", serde(rename_all = "snake_case"))]
        pub enum $Status { $($(#[$status_doc])* $status,)+ }

        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize, utoipa::ToSchema))]
        #[cfg_attr(feature = "json", serde(rename_all = "snake_case"))]
        pub enum $Event { $($(#[$event_doc])* $event,)+ }

        impl $crate::Event for $Event {
            const ALL: &'static [Self] = &[$(Self::$event,)+];

            fn name(self) -> &'static str {
                match self { $(Self::$event => $event_name,)+ }
            }
        }

        impl $crate::Status for $Status {
            type Event = $Event;

            const SUBJECT: &'static str = $subject;
            const ALL: &'static [Self] = &[$(Self::$status,)+];
            const EDGES: &'static [$crate::Edge<Self>] =
                &[$($($crate::Edge { event: $Event::$event, from: Self::$from, to: Self::$to },)+)+];

            fn code(self) -> u8 {
                match self { $(Self::$status => $code,)+ }
            }

            fn name(self) -> &'static str {
                match self { $(Self::$status => $status_name,)+ }
            }
        }
    };
}
