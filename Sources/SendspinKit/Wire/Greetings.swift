import MediaModel

// The messages that open, pair and end a connection.

struct ClientInit: Payload {
    static let type = "client/init"
    let clientId: String
    let version: Int
    let suite: String
}

struct ServerInit: Payload {
    static let type = "server/init"
    let serverId: String
    let version: Int
}

struct ServerError: Payload {
    static let type = "server/error"
    let reason: String
}

struct Handshake: Payload {
    /// What the first message holds.
    struct KeyName: Decodable {
        let pskId: String
    }

    static let type = "noise/handshake"
    let data: String
}

struct ServerHello: Payload {
    static let type = "server/hello"
    let name: String
    // In clear text, which has no activation
    var serverId: String?
    var version: Int?
    var activeRoles: [String]?
    var connectionReason: String?
}

package struct ClientHello: Payload {
    package struct PlayerSupport: Codable, Sendable {
        package let supportedFormats: [WireFormat]
        package let bufferCapacity: Int
        /// Only in the older dialects.
        var supportedCommands: [String]?
    }

    package struct DeviceInfo: Codable, Sendable {
        package var productName: String?
        package var manufacturer: String?
        package var softwareVersion: String?

        package init(productName: String, softwareVersion: String) {
            self.productName = productName
            self.softwareVersion = softwareVersion
        }
    }

    struct Switch: Codable { var enabled: Bool? }

    /// The older dialects have a list in its place, which says nothing that a leader needs.
    struct PairMethods: Codable {
        var pairingPsk: [String: String]? = [:]

        init() {}
        init(from decoder: any Decoder) {}
    }

    private enum CodingKeys: String, CodingKey {
        case name, supportedRoles, deviceInfo, supportedPairMethods, unpairedAccess, clientId, version, trustLevel
        case player = "player@v1Support"
    }

    package static let type = "client/hello"
    package let name: String
    var supportedRoles = [Sendspin.playerRole]
    package let deviceInfo: DeviceInfo?
    package let player: PlayerSupport?
    var supportedPairMethods: PairMethods? = PairMethods()
    var unpairedAccess: Switch?
    // In clear text
    var clientId: String?
    var version: Int?
    /// Only in early Noise.
    var trustLevel: String?

    /// - Parameter formats: The best first.
    package init(name: String, device: DeviceInfo?, formats: [SoundFormat], capacity: Int, takesUnpaired: Bool) {
        self.name = name
        deviceInfo = device
        player = PlayerSupport(supportedFormats: formats.map(WireFormat.init), bufferCapacity: capacity)
        unpairedAccess = Switch(enabled: takesUnpaired)
    }

    package mutating func askForTitlesAndButtons() {
        supportedRoles += [Sendspin.metadataRole, Sendspin.controllerRole]
    }
}

package struct Activation: Payload {
    struct Pairing: Codable { let method: String }

    package static let type = "server/activate"
    static let playback = "playback"
    static let pairing = "pairing"
    static let byToken = "pairing_psk"

    let activities: [String]
    /// Left out, they stay as they are.
    var activeRoles: [String]?
    var pairing: Pairing?
    /// Early Noise names the method here.
    var selectedPairMethod: String?
}

package struct Goodbye: Payload {
    package enum Reason: String, Sendable {
        case anotherLeader = "another_server"
        case concurrentAttempt = "concurrent_attempt"
        case shutdown, restart, unauthorized, unpaired
        case userRequest = "user_request"
        case pairingRequired = "pairing_required"
    }

    package static let type = "client/goodbye"
    let reason: String
}

struct PairInit: Payload {
    static let type = "client/pair-init"
    let pairingIndex: Int
}

struct PairOffer: Payload {
    static let type = "client/pair-finalize"
    let longTermPsk: String
}

struct PairAcceptance: Payload { static let type = "server/pair-finalize" }

struct PairAbort: Payload {
    static let type = "pair/abort"
    let reason: String
}

struct Unpair: Payload { static let type = "server/unpair" }
