import HearthBase
import HubCore

extension Cue {
    /// Hands the cue to a player. Its list of formats may promise too much, so each time that it refuses the type, it
    /// is given the cue that `safer` finds. When there is none, the first refusal is thrown.
    ///
    /// - Returns: The cue that it took.
    func offer(
        isolation: isolated (any Actor)? = #isolation, to take: (Cue) async throws -> Void,
        safer: (_ refused: Cue) async throws -> Cue?
    ) async throws -> Cue {
        var cue = self
        var firstRefusal: Failure?
        while true {
            do {
                try await take(cue)
                return cue
            } catch let refusal as Failure where refusal.isAboutFormat {
                guard let other = try await safer(cue) else { throw firstRefusal ?? refusal }
                firstRefusal = firstRefusal ?? refusal
                cue = other
            }
        }
    }
}
