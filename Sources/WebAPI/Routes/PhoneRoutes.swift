import HomeKitHosting
import Hub
import HubLive

/// AirPlay and Apple Home.
extension API {
    static let phone: [any AnyOperation] = [
        listAirPlay, switchAirPlayOn, switchAirPlayOff, listHomeKit, switchHomeKitOn, switchHomeKitOff,
    ]

    package struct AirPlayRoom: Message {
        package var device: String?
        /// Left out, it stays as it is. An empty one removes it.
        package var password: String?

        package init(device: String?, password: String?) {
            self.device = device
            self.password = password
        }
    }

    package struct HomeAccessory: Message {
        /// The device's id.
        package let device: String
        package let name: String
        /// To type into the Home app.
        package let code: String
        /// What the QR code holds.
        package let uri: String
        /// A row a string, `1` for dark.
        package let qr: [String]
        /// Whether it has been added to a home.
        package let paired: Bool
        package let problem: String?

        init(_ status: AccessoryStatus) {
            device = status.device
            name = status.name
            code = status.code
            uri = status.uri
            qr = QRCode(status.uri).rows
            paired = status.isPaired
            problem = status.problem
        }
    }

    package static let listAirPlay = Operation<Nothing, [ReceiverStatus]>(
        "GET /airplay", "List the rooms that are AirPlay speakers"
    ) { _, call in
        try call.hub.receivers.all()
    }

    package static let switchAirPlayOn = Operation<AirPlayRoom, ReceiverStatus>(
        "PUT /devices/{device}/airplay", "Make a room an AirPlay speaker, or change its password"
    ) { input, call in
        try await call.hub.receivers.switchOn(input.device, password: input.password)
    }

    package static let switchAirPlayOff = Operation<OnDevice, [ReceiverStatus]>(
        "DELETE /devices/{device}/airplay", "End a room's being an AirPlay speaker, and list the rest"
    ) { input, call in
        try await call.hub.receivers.switchOff(input.device)
    }

    package static let listHomeKit = Operation<Nothing, [HomeAccessory]>(
        "GET /homekit", "List the devices that are offered to Apple Home"
    ) { _, call in
        try call.homeKit.all().map(HomeAccessory.init)
    }

    package static let switchHomeKitOn = Operation<OnDevice, HomeAccessory>(
        "PUT /devices/{device}/homekit", "Offer a TV or a room to Apple Home, and tell its code"
    ) { input, call in
        HomeAccessory(try await call.homeKit.switchOn(input.device))
    }

    package static let switchHomeKitOff = Operation<OnDevice, [HomeAccessory]>(
        "DELETE /devices/{device}/homekit", "Take a device out of Apple Home, forget its pairings, and list the rest"
    ) { input, call in
        try await call.homeKit.switchOff(input.device).map(HomeAccessory.init)
    }
}
