import CWslay

/// WebSocket framing (RFC 6455) between byte buffers. wslay joins fragments, checks UTF-8 and answers pings.
final class WebSocketFramer {
    enum Role { case client, server }

    private var context: wslay_event_context_ptr?
    private var input: ArraySlice<UInt8> = []
    private var output: [UInt8] = []
    private var messages: [WebSocket.Message] = []

    /// A message longer than `limit` bytes closes the connection.
    init(role: Role, limit: Int) throws {
        var callbacks = Self.callbacks
        let owner = Unmanaged.passUnretained(self).toOpaque()
        let create = role == .client ? wslay_event_context_client_init : wslay_event_context_server_init
        guard create(&context, &callbacks, owner) == 0 else { throw WebSocket.closed }
        wslay_event_config_set_max_recv_msg_length(context, UInt64(limit))
    }

    deinit { wslay_event_context_free(context) }

    /// False once the peer has closed, or has broken the protocol.
    var isOpen: Bool { wslay_event_want_read(context) != 0 }

    var hasOutput: Bool { wslay_event_want_write(context) != 0 }

    /// Takes bytes from the peer, and returns the messages that they complete.
    func receive(_ bytes: [UInt8]) -> [WebSocket.Message] {
        input = bytes[...]
        if wslay_event_recv(context) != 0 { wslay_event_shutdown_read(context) }
        defer { messages = [] }
        return messages
    }

    func queue(_ message: WebSocket.Message) throws {
        switch message {
        case .text(let text): try queue(Array(text.utf8), opcode: Self.textOpcode)
        case .binary(let bytes): try queue(bytes, opcode: Self.binaryOpcode)
        }
    }

    func queuePing() throws { try queue([], opcode: UInt8(WSLAY_PING.rawValue)) }

    private func queue(_ payload: [UInt8], opcode: UInt8) throws {
        let status = payload.withUnsafeBufferPointer { bytes in
            var message = wslay_event_msg(opcode: opcode, msg: bytes.baseAddress, msg_length: bytes.count)
            return wslay_event_queue_msg(context, &message)
        }
        guard status == 0 else { throw WebSocket.closed }
    }

    func queueClose() {
        wslay_event_queue_close(context, UInt16(WSLAY_CODE_NORMAL_CLOSURE.rawValue), nil, 0)
    }

    /// The bytes that are due to the peer: queued messages, and answers to its pings and its close.
    func takeOutput() -> [UInt8] {
        wslay_event_send(context)
        defer { output = [] }
        return output
    }

    private static let textOpcode = UInt8(WSLAY_TEXT_FRAME.rawValue)
    private static let binaryOpcode = UInt8(WSLAY_BINARY_FRAME.rawValue)

    private static func owner(_ pointer: UnsafeMutableRawPointer?) -> WebSocketFramer? {
        pointer.map { Unmanaged<WebSocketFramer>.fromOpaque($0).takeUnretainedValue() }
    }

    private static var callbacks: wslay_event_callbacks {
        var callbacks = wslay_event_callbacks()
        callbacks.recv_callback = { context, buffer, capacity, _, pointer in
            guard let framer = WebSocketFramer.owner(pointer), !framer.input.isEmpty else {
                wslay_event_set_error(context, WSLAY_ERR_WOULDBLOCK.rawValue)
                return -1
            }
            let chunk = framer.input.prefix(capacity)
            framer.input = framer.input.dropFirst(chunk.count)
            chunk.withUnsafeBytes { UnsafeMutableRawBufferPointer(start: buffer, count: capacity).copyMemory(from: $0) }
            return chunk.count
        }
        callbacks.send_callback = { _, bytes, count, _, pointer in
            WebSocketFramer.owner(pointer)?.output += UnsafeBufferPointer(start: bytes, count: count)
            return count
        }
        callbacks.genmask_callback = { _, mask, count, _ in
            for index in 0..<count { mask?[index] = .random(in: .min ... .max) }
            return 0
        }
        callbacks.on_msg_recv_callback = { _, message, pointer in
            guard let message = message?.pointee, let framer = WebSocketFramer.owner(pointer) else { return }
            let bytes = UnsafeBufferPointer(start: message.msg, count: message.msg_length)
            switch message.opcode {
            case WebSocketFramer.textOpcode: framer.messages.append(.text(String(decoding: bytes, as: UTF8.self)))
            case WebSocketFramer.binaryOpcode: framer.messages.append(.binary(Array(bytes)))
            default: break  // wslay deals with control frames.
            }
        }
        return callbacks
    }
}
