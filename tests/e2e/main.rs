//! End-to-end tests: the real binaries against real MySQL, Redis and RabbitMQ. Run them with `cargo xtask test`.

mod support;

mod access;
mod audit;
mod bad_input;
mod cas;
mod controls;
mod coupons;
mod deadlines;
mod lifecycle;
mod outages;
mod payments;
mod placement;
mod points;
mod races;
mod refunds;
mod returns;
mod sales;
mod services;
