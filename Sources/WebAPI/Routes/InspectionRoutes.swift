import Hub
import HubCore

/// These reach any UPnP device, a router too, so a browser may not use them.
extension API {
    static let inspection: [any AnyOperation] = [inspect, callAction]

    package struct ActionCall: Message {
        package var device: String?
        package var service: String
        package var action: String
        package var arguments: [ActionArgument]

        package init(device: String?, service: String, action: String, arguments: [ActionArgument]) {
            self.device = device
            self.service = service
            self.action = action
            self.arguments = arguments
        }
    }

    package static let inspect = Operation<OnDevice, [InspectedDevice]>(
        "GET /devices/{device}/services", "A UPnP device's services", access: .commandLine
    ) { input, call in
        try await call.hub.inspector().inspect(input.device)
    }

    package static let callAction = Operation<ActionCall, [ActionArgument]>(
        "POST /devices/{device}/actions", "Call any UPnP action", access: .commandLine
    ) { input, call in
        try await call.hub.inspector().call(
            input.device, service: input.service, action: input.action, arguments: input.arguments)
    }
}
