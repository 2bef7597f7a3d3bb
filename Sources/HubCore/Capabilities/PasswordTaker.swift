/// The capability to be given the password that a device may ask for.
package protocol PasswordTaker: Facet {
    /// Saves it once the device has accepted it. Nil removes it.
    func setPassword(_ password: String?) async throws
}

extension Capability<any PasswordTaker> {
    package static var password: Self { Self(.password) }
}
