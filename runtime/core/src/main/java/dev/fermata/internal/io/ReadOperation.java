package dev.fermata.internal.io;

import dev.fermata.Coroutine;
import dev.fermata.internal.primitive.Failures;
import dev.fermata.internal.primitive.Finished;
import dev.fermata.internal.primitive.Operation;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One read, which puts back what it took if its value is discarded. */
final class ReadOperation<T extends @Nullable Object> extends Operation<T> {
    interface Steps<T extends @Nullable Object> {
        /** The work, which takes its bytes through the read, as the last thing that it does. */
        Coroutine<T> of(ReadOperation<T> read) throws IOException;
    }

    private final InputBuffer input;
    private final Steps<T> steps;
    private @Nullable Runnable undo;

    ReadOperation(InputBuffer input, Steps<T> steps) {
        this.input = input;
        this.steps = steps;
    }

    TakenBytes take(int count) {
        TakenBytes piece = input.take(count);
        undo = () -> input.putBack(piece);
        return piece;
    }

    /** Moves bytes to a target that has room. Returns how many: 0 if there are none yet, and -1 at the end. */
    int moveTo(ByteBuffer target) throws IOException {
        int position = target.position();
        List<StreamOffsets.Run> runs = input.moveTo(target);
        int count = target.position() - position;
        if (count == 0) {
            return input.isComplete() ? -1 : 0;
        }
        undo = () -> {
            byte[] moved = new byte[count];
            target.duplicate().clear().get(position, moved);
            target.position(Math.min(position, target.position()));
            input.putBack(new TakenBytes(moved, 0, runs));
        };
        return count;
    }

    @Override
    protected Coroutine<T> run() {
        try {
            return steps.of(this);
        } catch (IOException e) {
            return Finished.withFailure(e);
        }
    }

    @Override
    public boolean onlyTakes() {
        return true;
    }

    @Override
    protected Coroutine<T> runCancelled() {
        return Finished.withFailure(Failures.cancellation());
    }

    @Override
    protected void discardByDefault(@Nullable Object value) {
        if (undo != null) {
            undo.run();
            undo = null;
        }
    }
}
