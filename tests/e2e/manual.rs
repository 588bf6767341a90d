//! The manual says what the code does.

use order_domain::events::EventType;
use order_fsm::Status;
use order_fsm::order::OrderStatus;
use orderly_stack::Shop;

use crate::support::*;

fn page(name: &str) -> String {
    std::fs::read_to_string(orderly_stack::root().join("docs").join(name)).unwrap()
}

#[test]
fn the_state_diagram_is_the_tables() {
    assert!(page("architecture.md").contains(&OrderStatus::diagram()), "{}", OrderStatus::diagram());
}

#[test]
fn every_event_is_documented() {
    EventType::ALL.iter().for_each(|event| assert!(page("events.md").contains(event.name()), "{}", event.name()));
}

#[tokio::test]
async fn every_setting_is_documented_and_help_shows_no_secret() {
    let (shop, manual) = (Shop::new(plan()), page("settings.md"));
    for service in Service::ALL {
        let help = String::from_utf8(shop.command(service).arg("--help").output().await.unwrap().stdout).unwrap();
        let names: Vec<_> = help.split("[env: ").skip(1).filter_map(|rest| rest.split(['=', ']']).next()).collect();
        assert!(names.len() > 5 && !help.contains(&shop.plan.secrets.internal) && !help.contains("root:"), "{help}");
        names.iter().for_each(|name| assert!(manual.contains(name), "{name}"));
    }
}
