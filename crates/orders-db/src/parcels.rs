//! The `parcels` table.

use order_domain::{LineUnits, Order, Parcel};
use order_store::{Conn, Json, Result, Row, SqlBuilder, Statement, insert_rows_with};
use order_types::normalize::code_key;
use order_types::{Label, OrderSn, Shipment, ShipmentId, Timestamp, UnitsByLocation};

use crate::loaded::{Orders, owner_of};

#[derive(sqlx::FromRow)]
struct ParcelRow {
    order_sn: OrderSn,
    id: ShipmentId,
    units: Json<Vec<LineUnits>>,
    carrier: Option<Label>,
    tracking_number: Option<Label>,
    former_labels: Option<Json<Vec<Shipment>>>,
    shipped_at: Timestamp,
    order_version: i64,
    sources: Option<Json<Vec<UnitsByLocation>>>,
    voided_at: Option<Timestamp>,
}

fn all_from_main(lines: &[LineUnits]) -> Vec<UnitsByLocation> {
    lines.iter().map(|units| UnitsByLocation::at_main(units.quantity.get())).collect()
}

pub fn shipment_of(carrier: Option<Label>, tracking_number: Option<Label>) -> Option<Shipment> {
    Some(Shipment { carrier: carrier?, tracking_number: tracking_number? })
}

pub fn shipment_columns(shipment: Option<&Shipment>) -> Row {
    Row::new()
        .set("carrier", shipment.map(|shipment| &shipment.carrier))
        .set("tracking_number", shipment.map(|shipment| &shipment.tracking_number))
}

pub fn columns(order: &Order, parcel: &Parcel) -> Row {
    let shipment = parcel.shipment.as_ref();
    Row::new()
        .set("order_sn", &order.sn)
        .set("id", &parcel.id)
        .set("member_id", &order.member_id)
        .set("units", Json(&parcel.lines))
        .with(shipment_columns(shipment))
        .set("tracking_key", shipment.map(|shipment| code_key(shipment.tracking_number.as_str())))
        .set("former_labels", (!parcel.former_labels.is_empty()).then_some(Json(&parcel.former_labels)))
        .set("shipped_at", parcel.shipped_at)
        .set("order_version", parcel.order_version)
        .set("sources", (parcel.sources != all_from_main(&parcel.lines)).then_some(Json(&parcel.sources)))
        .set("voided_at", parcel.voided_at)
}

/// Stores new parcels, and corrects or voids stored ones.
pub async fn save(conn: &mut Conn, rows: Vec<Row>) -> Result<()> {
    let correct = " AS new ON DUPLICATE KEY UPDATE voided_at = new.voided_at, former_labels = new.former_labels, \
                   carrier = new.carrier, tracking_number = new.tracking_number, tracking_key = new.tracking_key";
    insert_rows_with(conn, "INSERT INTO parcels", rows, correct).await
}

pub async fn load_into(conn: &mut Conn, sns: &[OrderSn], orders: &mut Orders) -> Result<()> {
    let select = SqlBuilder::new("SELECT * FROM parcels FORCE INDEX (PRIMARY) WHERE order_sn IN ").list(sns);
    let mut rows: Vec<ParcelRow> = select.all(conn).await?;
    rows.sort_by_key(|row| row.order_version);
    for row in rows {
        let parcel = Parcel {
            id: row.id,
            order_version: row.order_version,
            sources: row.sources.map_or_else(|| all_from_main(&row.units), |json| json.0),
            lines: row.units.0,
            shipment: shipment_of(row.carrier, row.tracking_number),
            former_labels: row.former_labels.map(|json| json.0).unwrap_or_default(),
            shipped_at: row.shipped_at,
            voided_at: row.voided_at,
        };
        owner_of(orders, &row.order_sn).parcels.push(parcel);
    }
    Ok(())
}
