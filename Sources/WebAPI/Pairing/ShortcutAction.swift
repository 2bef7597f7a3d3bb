import HearthBase
import Hub
import HubControl
import HubCore
import HubHome
import HubRemotes
import MediaModel

/// The one thing that a shortcut's token can do. It is saved, and so is frozen: a member is never renamed or removed,
/// and a new one is optional.
package struct ShortcutAction: Message, Equatable {
    enum Kind: String, Message, CaseIterable {
        case key, app, favourite
        case pauseAll = "pause-all"
    }

    let action: Kind
    /// The device's id.
    var device: String?
    /// A key's name, or the id of an app or a favourite.
    var value: String?

    /// The action that someone means, and what to call it. A mistake shows now, and not when Siri is asked.
    static func checked(_ kind: Kind, device wanted: String?, value: String?, in hub: Hub) async throws
        -> (ShortcutAction, name: String)
    {
        func lastingDevice(as role: Role) async throws -> (Device, value: String) {
            guard let value = value?.nonEmpty else { throw Failure(.invalid, "Say which \(kind.rawValue) it is for.") }
            let device = try await hub.devices.known(wanted, as: role)
            try device.checkIsLasting()
            return (device, value)
        }
        switch kind {
        case .pauseAll: return (ShortcutAction(action: kind), "Pause everywhere")
        case .key:
            let (device, key) = try await lastingDevice(as: .remote)
            try Hub.check(key: key)
            return (ShortcutAction(action: kind, device: device.id, value: key), "Press \(key) on \(device.name)")
        case .app:
            let (device, name) = try await lastingDevice(as: .remote)
            let app = try await hub.remotes.app(named: name, on: device.id)
            return (
                ShortcutAction(action: kind, device: device.id, value: app.id), "Open \(app.name) on \(device.name)"
            )
        case .favourite:
            let (device, name) = try await lastingDevice(as: .player)
            let favourites = try hub.household.jukebox.favourites.all(for: .network)
            let pick = try favourites.one(name, what: "favourite", listedBy: "favourite")
            let action = ShortcutAction(action: kind, device: device.id, value: pick.id.map(String.init))
            return (action, "Play \(pick.title) on \(device.name)")
        }
    }

    func perform(in hub: Hub) async throws {
        let value = value ?? ""
        switch action {
        case .key where value == "power-on": try await hub.remotes.setPower(on: true, of: device)
        case .key: try await hub.remotes.using(.keys, of: device) { try await $0.press([value]) }
        case .app: _ = try await hub.remotes.launch(value, contentID: nil, mediaType: nil, on: device)
        case .favourite:
            let jukebox = hub.household.jukebox
            // An id that no favourite has would be looked for in the others' titles.
            guard try jukebox.favourites.all(for: .network).contains(where: { $0.id == Int(value) }) else {
                throw Failure(.notFound, "That favourite has been removed.", hint: "Make the shortcut again.")
            }
            _ = try await jukebox.play(.favourite(value), on: device, options: PlayOptions(), for: .network)
        case .pauseAll:
            if let problem = await hub.household.pauseAll().problems.first { throw Failure(.refused, problem) }
        }
    }
}
