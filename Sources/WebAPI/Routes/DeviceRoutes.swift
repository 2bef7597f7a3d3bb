import HearthBase
import HomeKitHosting
import Hub
import HubControl
import HubCore

extension API {
    static let devices: [any AnyOperation] = [
        listDevices, findDevices, followArrivals, addDevice, showDevice, renameDevice, forgetDevice,
        chooseDefaultDevice, pairDevice, setDevicePassword,
    ]

    package struct Search: Message {
        /// Also try every address of the subnet.
        package var scan: Bool?

        package init(scan: Bool) { self.scan = scan }
    }

    package struct NewDevice: Message {
        package var address: String

        package init(address: String) { self.address = address }
    }

    package struct DeviceToken: Message {
        package var token: String

        package init(token: String) { self.token = token }
    }

    package struct DevicePassword: Message {
        package var device: String
        /// An empty one removes it.
        package var password: String

        package init(device: String, password: String) {
            self.device = device
            self.password = password
        }
    }

    package struct Renaming: Message {
        package var device: String
        package var name: String

        package init(device: String, name: String) {
            self.device = device
            self.name = name
        }
    }

    package static let listDevices = Operation<Nothing, [DeviceSummary]>("GET /devices", "List the known devices") {
        _, call in
        call.hub.devices.all.map(\.summary)
    }

    package static let findDevices = Operation<Search, [DeviceSummary]>(
        "POST /search-devices", "Search the network, then list the devices"
    ) { input, call in
        await call.hub.devices.discovery.survey(scanning: input.scan ?? false)
        return call.hub.devices.all.map(\.summary)
    }

    package static let followArrivals = Feed<Nothing, DeviceSummary>(
        "GET /arrivals", "Tell of each device once, as it answers", access: .commandLine
    ) { _, call, emit in
        var told: Set<String> = []
        for await _ in call.hub.devices.changes() {
            for device in call.hub.devices.all where device.isOnline && told.insert(device.id).inserted {
                try await emit(device.summary)
            }
        }
    }

    package static let addDevice = Operation<NewDevice, [DeviceSummary]>(
        "POST /devices", "Add a device by address or description URL"
    ) { input, call in
        try await call.hub.devices.discovery.add(input.address, namedBy: call.provenance).map(\.summary)
    }

    package static let pairDevice = Operation<DeviceToken, DeviceSummary>(
        "POST /device-pairings", "Pair with the Sendspin player that shows this token"
    ) { input, call in
        try await call.hub.pair(token: input.token).summary
    }

    static let showDevice = Operation<OnDevice, DeviceSummary>("GET /devices/{device}", "Describe a device") {
        input, call in
        try await call.hub.devices.known(input.device).summary
    }

    package static let renameDevice = Operation<Renaming, DeviceSummary>(
        "PUT /devices/{device}/name", "Rename a device"
    ) { input, call in
        try call.hub.devices.rename(await call.hub.devices.known(input.device), to: input.name).summary
    }

    package static let setDevicePassword = Operation<DevicePassword, DeviceSummary>(
        "PUT /devices/{device}/password", "Give the hub the password that a speaker asks for"
    ) { input, call in
        try await call.hub.devices.using(input.device) { device in
            try await device.require(.password).setPassword(input.password.nonEmpty)
            return device.summary
        }
    }

    package static let forgetDevice = Operation<OnDevice, DeviceSummary>("DELETE /devices/{device}", "Forget a device")
    { input, call in
        let device = try await call.hub.playback.knownOrDeparted(input.device)
        try await call.hub.forget(device)
        try call.homeKit.forget(device)
        return device.summary
    }

    package static let chooseDefaultDevice = Operation<OnDevice, DeviceSummary>(
        "POST /devices/{device}/default", "Make a device the default"
    ) { input, call in
        try call.hub.devices.makeDefault(await call.hub.devices.known(input.device)).summary
    }
}
