//! End-to-end tests: the real binaries against real MySQL, Redis and RabbitMQ. Run them with `cargo xtask test`.

mod support;

mod access;
mod audit;
mod back_office;
mod bad_input;
mod cas;
mod channels;
mod controls;
mod coupons;
mod deadlines;
mod files;
mod hang_ups;
mod lifecycle;
mod live;
mod manual;
mod metrics;
mod outages;
mod payments;
mod placement;
mod places;
mod plans;
mod points;
mod races;
mod refunds;
mod returns;
mod roles;
mod sales;
mod services;
mod spellings;
mod tls;
mod traces;
mod upgrades;
mod web;
mod webhooks;
