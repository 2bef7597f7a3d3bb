import HearthBase
import Synchronization

/// What is remembered for each remote: the order of its apps, and its lip-sync offset.
/// For a simulated device it lasts only as long as the hub.
package final class RemoteMemory: Sendable {
    /// As it is saved. It is frozen: a member is never renamed or removed, and a new one is optional.
    struct Entry: Codable, Equatable {
        var recentApps: [String] = []
        var lipSyncOffset = 0
    }

    private static let recentLimit = 50

    private let settings: Settings
    private let unsaved = Mutex<[String: Entry]>([:])

    init(settings: Settings) { self.settings = settings }

    /// The most recently used come first, and the rest keep the device's order.
    package func ordered(_ apps: [RemoteApp], on device: Device) -> [RemoteApp] {
        let recent = entry(for: device).recentApps
        return recent.compactMap { id in apps.first { $0.id == id } } + apps.filter { !recent.contains($0.id) }
    }

    /// An order that cannot be saved is no reason to fail a launch.
    package func noteUse(of app: String, on device: Device) {
        attempt("Noting an app's use") {
            try change(device) { $0.recentApps = [app] + $0.recentApps.filter { $0 != app }.prefix(Self.recentLimit) }
        }
    }

    package func lipSyncOffset(of device: Device) -> Int { entry(for: device).lipSyncOffset }

    package func setLipSyncOffset(_ offset: Int, of device: Device) throws {
        try change(device) { $0.lipSyncOffset = offset }
    }

    package func forget(_ device: Device) throws {
        unsaved.withLock { $0[device.id] = nil }
        try settings.set(nil, for: Self.key(device))
    }

    private func entry(for device: Device) -> Entry { unsaved.withLock { $0[device.id] } ?? saved(for: device) }

    private func saved(for device: Device) -> Entry {
        attempt("Reading a remote's settings") { try settings.json(for: Self.key(device)) } ?? Entry()
    }

    private func change(_ device: Device, _ edit: (inout Entry) -> Void) throws {
        try unsaved.withLock { unsaved in
            guard !device.summary.simulated else { return edit(&unsaved[device.id, default: Entry()]) }
            let old = saved(for: device)
            var new = old
            edit(&new)
            if new != old { try settings.setJSON(new, for: Self.key(device)) }
        }
    }

    private static func key(_ device: Device) -> String { "remote.\(device.id)" }
}
