// These are frozen: a member is never renamed or removed, and a new one is optional.

/// A device in Apple Home.
struct SavedAccessory: Codable, Equatable, Sendable {
    enum Kind: String, Codable {
        /// It takes keys, and its apps are its inputs.
        case remote
        /// It is a player, and the favourites are its inputs.
        case room
    }

    /// By which controllers know it: `0E:11:22:33:44:55`.
    var id: String
    var device: String
    var kind: Kind
    /// Decides its icon.
    var category: Int
    /// The device's, as it last was.
    var name: String
    var model: String
    /// Its Ed25519 secret, in base64.
    var secret: String
    /// `031-45-154`.
    var code: String
    var setupID: String
    /// It takes another while this one is in use.
    var port: UInt16
    var controllers: [SavedController] = []
    var wrongCodes = 0
    /// Those that have gone too, so that an identifier is never given to another.
    var inputs: [SavedInput] = []
    /// Tells controllers when to read the layout again.
    var configurationNumber = 0
    /// The digest of the layout that has that number.
    var layoutDigest = ""

    // What controllers have written.
    var configuredName: String?
    var displayOrder: [Int]?
}

struct SavedController: Codable, Equatable, Sendable {
    var id: String
    /// In base64.
    var publicKey: String
    var isAdmin: Bool
}

struct SavedInput: Codable, Equatable, Sendable {
    /// Scenes refer to it by this.
    var identifier: Int
    /// What the device or the hub knows it by.
    var key: String
    var name: String
    var isSocket: Bool
    var isPresent = true

    // What controllers have written.
    var configuredName: String?
    var isConfigured = true
    var isHidden = false
}
