//! Issuing and checking tokens, with any algorithm.

use chrono::Duration;
use jwt_compact::{
    Algorithm, AlgorithmExt, Claims, CreationError, Header, ParseError, TimeOptions,
    UntrustedToken, ValidationError,
};
use serde::{Deserialize, Serialize};

/// Whom a token is for.
#[derive(Clone, Debug, Deserialize, Eq, PartialEq, Serialize)]
pub struct Subject {
    /// Their name.
    pub sub: String,
}

/// Why a token is refused.
#[derive(Debug, thiserror::Error)]
pub enum Refusal {
    /// It is no JWT.
    #[error(transparent)]
    Malformed(#[from] ParseError),
    /// It names another algorithm, its signature is wrong, or it has expired.
    #[error(transparent)]
    Invalid(#[from] ValidationError),
}

/// An algorithm and a key pair.
#[derive(Debug)]
pub struct Tokens<A: Algorithm> {
    /// The only algorithm that is accepted.
    pub algorithm: A,
    /// It signs new tokens.
    pub secret: A::SigningKey,
    /// It checks them.
    pub public: A::VerifyingKey,
    /// The `kid` of new tokens.
    pub key_id: String,
}

impl<A: Algorithm> Tokens<A> {
    /// A token that expires after `lifetime`.
    ///
    /// # Errors
    ///
    /// If the claims cannot be written as JSON.
    pub fn issue(&self, subject: Subject, lifetime: Duration) -> Result<String, CreationError> {
        let claims =
            Claims::new(subject).set_duration_and_issuance(&TimeOptions::default(), lifetime);
        self.algorithm.token(&Header::empty().with_key_id(&self.key_id), &claims, &self.secret)
    }

    /// The subject of a token.
    ///
    /// # Errors
    ///
    /// Unless it was issued with this key and algorithm, and has not expired.
    pub fn check(&self, token: &str) -> Result<Subject, Refusal> {
        let token = self
            .algorithm
            .validator::<Subject>(&self.public)
            .validate(&UntrustedToken::new(token)?)?;
        // The issuer's clock is this one, so there is no skew to allow for.
        token.claims().validate_expiration(&TimeOptions::from_leeway(Duration::zero()))?;
        Ok(token.into_parts().1.custom)
    }
}
