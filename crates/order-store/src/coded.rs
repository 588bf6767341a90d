//! Reading a stored status. An unknown code is an error that names it, and never becomes a valid status.

use order_fsm::{Status, delivery, order, payment, refund, reservation, returns};
use sqlx::error::BoxDynError;
use sqlx::mysql::{MySqlTypeInfo, MySqlValueRef};
use sqlx::{Decode, MySql, Type};

pub struct Coded<S>(pub S);

impl<S> Type<MySql> for Coded<S> {
    fn type_info() -> MySqlTypeInfo {
        <i8 as Type<MySql>>::type_info()
    }
}

impl<S: Status> Decode<'_, MySql> for Coded<S> {
    fn decode(value: MySqlValueRef<'_>) -> Result<Self, BoxDynError> {
        Ok(Self(S::from_code(<i8 as Decode<MySql>>::decode(value)?.into())?))
    }
}

macro_rules! unwrap {
    ($($Status:ty),+) => {$(
        impl From<Coded<$Status>> for $Status {
            fn from(coded: Coded<$Status>) -> Self {
                coded.0
            }
        }
    )+};
}

unwrap!(delivery::DeliveryStatus, order::OrderStatus, payment::PaymentStatus);
unwrap!(refund::RefundStatus, reservation::ReservationStatus, returns::ReturnStatus);
