import HearthBase
import Hub
import HubCore
import HubRemotes
import Synchronization

/// A device that takes keys. Its apps and sockets are the inputs.
struct RemoteAppliance: Appliance {
    /// Apps are also listed again whenever it comes on, and whenever another comes to the front.
    private static let listingInterval = Duration.seconds(3600)

    let hub: Hub
    let device: String
    let firstInput = ApplianceInput(key: "", name: "Home")
    let inputSwitchesOn = false

    func follow(_ report: @escaping @Sendable (ApplianceNews) async -> Void) async throws {
        let occasions = Broadcast<Void>()
        try await race(
            {
                let last = Mutex<ApplianceState?>(nil)
                try await hub.devices.whilePresent(device) { found in
                    occasions.send(())
                    guard found.offering(.state) != nil else { return await report(.state(ApplianceState())) }
                    try await hub.remotes.watch(found.id) { told in
                        let state = state(for: told)
                        let former = last.withLock { exchange(&$0, with: state) }
                        if state.isOn == true, former?.isOn != true || former?.input != state.input {
                            occasions.send(())
                        }
                        await report(.state(state))
                    }
                } otherwise: {
                    await report(.state(ApplianceState(isOn: false)))
                }
            },
            {
                while !Task.isCancelled {
                    let occasion = occasions.subscribe(keeping: 1)
                    if let inputs = await attempt("Listing the apps", inputs) { await report(.inputs(inputs)) }
                    await occasion.waitForNext(atMost: Self.listingInterval)
                }
            })
    }

    func carryOut(_ order: Order) async throws {
        let remotes = hub.remotes
        switch order {
        case .power(let isOn): try await remotes.setPower(on: isOn, of: device)
        case .input(firstInput.key): try await press("home")
        case .input(let app): _ = try await remotes.launch(app, contentID: nil, mediaType: nil, on: device)
        case .volume(let level): try await remotes.using(.volume, of: device) { try await $0.setVolume(level) }
        case .mute(let isMuted): try await remotes.using(.volume, of: device) { try await $0.setMuted(isMuted) }
        case .step(let up): try await remotes.using(.volume, of: device) { try await $0.changeVolume(by: up ? 1 : -1) }
        case .press(let button): try await press(Self.key(for: button))
        }
    }

    private func press(_ key: String) async throws {
        try await hub.remotes.using(.keys, of: device) { try await $0.press([key]) }
    }

    /// Nil while it cannot be asked.
    private func inputs() async throws -> [ApplianceInput]? {
        guard hub.devices.device(savedAs: device)?.offering(.apps) != nil else { return nil }
        let apps = try await hub.remotes.apps(on: device)
        return (apps.filter(\.isInput) + apps.filter { !$0.isInput }).map {
            ApplianceInput(key: $0.id, name: $0.name, isSocket: $0.isInput)
        }
    }

    private func state(for told: RemoteState) -> ApplianceState {
        let knowsApp = told.power == .on && told.appIsUnknown != true
        return ApplianceState(
            isOn: told.power == .on, input: knowsApp ? told.app?.id ?? firstInput.key : nil, volume: told.volume,
            isMuted: told.muted)
    }

    private static func key(for button: Order.Button) -> String {
        switch button {
        case .up: "up"
        case .down: "down"
        case .left: "left"
        case .right: "right"
        case .select: "select"
        case .back: "back"
        case .playPause: "play"
        case .rewind, .previous: "rewind"
        case .forward, .next: "forward"
        // Control Centre's remote has no button for home.
        case .info, .exit: "home"
        }
    }
}
