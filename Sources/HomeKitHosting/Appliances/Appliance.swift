/// What stands behind an accessory: any of the hub's devices, by its features alone.
protocol Appliance: Sendable {
    /// The input that it always has, since iOS wants one at least.
    var firstInput: ApplianceInput { get }
    /// Whether choosing an input switches it on, in which case switching it on as well would play something else.
    var inputSwitchesOn: Bool { get }

    /// Tells how it stands and then each change, until cancelled. One that is away counts as off.
    func follow(_ report: @escaping @Sendable (ApplianceNews) async -> Void) async throws
    func carryOut(_ order: Order) async throws
}

enum ApplianceNews: Sendable {
    case state(ApplianceState)
    /// Less the first.
    case inputs([ApplianceInput])
}

/// What it does not tell is nil.
struct ApplianceState: Equatable, Sendable {
    var isOn: Bool?
    /// An input's key.
    var input: String?
    var volume: Int?
    var isMuted: Bool?
}

struct ApplianceInput: Equatable, Sendable {
    let key: String
    let name: String
    var isSocket = false
}

/// What can be both read and set. Each has a number for its value, as HomeKit does.
enum Aspect: CaseIterable, Sendable { case power, input, volume, mute }

enum Order: Equatable, Sendable {
    case power(on: Bool)
    case input(key: String)
    case volume(Int)
    case mute(Bool)
    case step(up: Bool)
    case press(Button)

    /// By its number in HomeKit.
    enum Button: Int, Sendable {
        case rewind, forward, next, previous, up, down, left, right, select, back, exit, playPause
        case info = 15
    }

    var aspect: Aspect? {
        switch self {
        case .power: .power
        case .input: .input
        case .volume: .volume
        case .mute: .mute
        case .step, .press: nil
        }
    }
}
