import Hub

/// These reach any UPnP device, a router too, so a browser may not use them.
extension API {
    static let inspection: [any AnyOperation] = [inspect, callAction]

    package struct ActionCall: Message {
        package var device: String?
        package var service: String
        package var action: String
        package var arguments: [Inspector.Argument]

        package init(device: String?, service: String, action: String, arguments: [Inspector.Argument]) {
            (self.device, self.service, self.action, self.arguments) = (device, service, action, arguments)
        }
    }

    package static let inspect = Operation<OnDevice, [Inspector.DeviceReport]>(
        "GET /devices/{device}/services", "A UPnP device's services", access: .commandLine
    ) { input, call in
        try await call.hub.playback.inspector.inspect(input.device)
    }

    package static let callAction = Operation<ActionCall, [Inspector.Argument]>(
        "POST /devices/{device}/actions", "Call any UPnP action", access: .commandLine
    ) { input, call in
        try await call.hub.playback.inspector.call(
            input.device, service: input.service, action: input.action, arguments: input.arguments)
    }
}
