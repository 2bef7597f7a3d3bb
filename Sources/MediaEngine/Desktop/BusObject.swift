import CGIO
import HearthBase
import Synchronization

/// The owner of a connection to the desktop's session bus, on which it offers one object under one name.
final class BusObject: @unchecked Sendable {
    struct Handlers: Sendable {
        let get: @Sendable (_ property: String) -> BusValue?
        /// Gets each method call, none of which returns anything, and each property that is set.
        let perform: @Sendable (_ member: String, [BusValue]) -> Void
    }

    private let path: String
    private let context = g_main_context_new()
    private let cancellable = g_cancellable_new()
    /// Set while it serves.
    private let connection = Mutex<UInt?>(nil)

    init(path: String) { self.path = path }

    deinit {
        g_main_context_unref(context)
        g_object_unref(cancellable)
    }

    /// Serves until cancelled.
    ///
    /// - Parameter interfaces: In D-Bus's introspection XML.
    func serve(at address: String, name: String, interfaces: String, handlers: Handlers) async throws {
        let ended = Promise<Void>()
        startThread(named: "bus") {
            ended.resolve(
                Result { try self.block(at: address, name: name, interfaces: interfaces, handlers: handlers) })
        }
        try await withTaskCancellationHandler {
            try await ended.value
        } onCancel: {
            g_cancellable_cancel(cancellable)
            g_main_context_wakeup(context)
        }
    }

    func emit(_ signal: String, of interface: String, _ values: [BusValue]) {
        connection.withLock { address in
            guard let bus = address.flatMap(OpaquePointer.init(bitPattern:)) else { return }
            g_dbus_connection_emit_signal(bus, nil, path, interface, signal, BusValue.tuple(values), nil)
        }
    }

    private func block(at address: String, name: String, interfaces: String, handlers: Handlers) throws {
        g_main_context_push_thread_default(context)
        defer { g_main_context_pop_thread_default(context) }
        let flags = GDBusConnectionFlags(
            G_DBUS_CONNECTION_FLAGS_AUTHENTICATION_CLIENT.rawValue
                | G_DBUS_CONNECTION_FLAGS_MESSAGE_BUS_CONNECTION.rawValue)
        guard let bus = g_dbus_connection_new_for_address_sync(address, flags, nil, cancellable, nil) else {
            throw Failure(.unreachable, "The desktop's session bus does not answer.")
        }
        let node = g_dbus_node_info_new_for_xml(interfaces, nil)
        var table = Self.table
        var interface = node?.pointee.interfaces
        while let info = interface?.pointee {
            let box = CallbackBox.retain(handlers)
            g_dbus_connection_register_object(bus, path, info, &table, box, { releaseCallbackBox($0) }, nil)
            interface = interface?.successor()
        }
        g_dbus_node_info_unref(node)
        let ownership = g_bus_own_name_on_connection(bus, name, GBusNameOwnerFlags(0), nil, nil, nil, nil)

        connection.withLock { $0 = UInt(bitPattern: bus) }
        while g_cancellable_is_cancelled(cancellable) == 0 { g_main_context_iteration(context, 1) }
        connection.withLock { $0 = nil }
        g_bus_unown_name(ownership)
        g_dbus_connection_close_sync(bus, nil, nil)
        g_object_unref(.init(bus))
    }

    private static var table: GDBusInterfaceVTable {
        typealias Box = CallbackBox<Handlers>
        var table = GDBusInterfaceVTable()
        table.method_call = { _, _, _, _, method, arguments, invocation, box in
            if let method { Box.handler(at: box)?.perform(String(cString: method), BusValue.members(of: arguments)) }
            g_dbus_method_invocation_return_value(invocation, nil)
        }
        table.get_property = { _, _, _, _, property, _, box in
            property.flatMap { Box.handler(at: box)?.get(String(cString: $0)) }?.variant
        }
        table.set_property = { _, _, _, _, property, value, _, box in
            if let property, let value = BusValue(value) {
                Box.handler(at: box)?.perform(String(cString: property), [value])
            }
            return 1
        }
        return table
    }
}
