import HearthBase
import MediaModel

extension LeaderConnection.Order {
    /// What a message asks of a player. Nil if it is for another role.
    package init?(_ message: Message, formats support: ClientHello.PlayerSupport?) throws {
        func isForPlayer(_ roles: [String]?) -> Bool { roles?.contains("player") ?? true }
        switch message.type {
        case StreamStart.type:
            guard let wire = try message.payload(as: StreamStart.self).player else { return nil }
            guard let format = wire.format, support?.supportedFormats.contains(WireFormat(format)) == true else {
                throw Failure.malformed("a format that was not offered")
            }
            self = .stream(.start(format, header: wire.codecHeader.flatMap { [UInt8](base64: $0) } ?? []))
        case StreamClear.type:
            guard isForPlayer(try message.payload(as: StreamClear.self).roles) else { return nil }
            self = .stream(.clear)
        case StreamEnd.type:
            guard isForPlayer(try message.payload(as: StreamEnd.self).roles) else { return nil }
            self = .stream(.end)
        case ServerCommand.type:
            guard let command = try message.payload(as: ServerCommand.self).player else { return nil }
            try self.init(command)
        default: self = .other(message)
        }
    }

    private init?(_ command: ServerCommand.Player) throws {
        switch (command.command, command.volume, command.mute, command.outputDelayMs) {
        case ("volume", .some(let level), _, _) where (0...100).contains(level): self = .volume(level)
        case ("mute", _, .some(let isMuted), _): self = .mute(isMuted)
        case ("set_output_delay", _, _, .some(let delay)): self = .outputDelay(milliseconds: min(max(delay, 0), 5000))
        case ("volume", _, _, _), ("mute", _, _, _), ("set_output_delay", _, _, _):
            throw Failure.malformed("a command without a value that it can have")
        default: return nil
        }
    }
}
