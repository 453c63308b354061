package dev.fermata.processor.check;

import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.MemberReferenceTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.Tree;
import dev.fermata.processor.source.SourceFile;
import dev.fermata.processor.source.Syntax;
import java.util.List;
import javax.lang.model.element.ExecutableElement;
import org.jspecify.annotations.Nullable;

/**
 * A call that takes or releases a lock of {@code java.util.concurrent}.
 *
 * @param lock names the lock, in the same way for {@code this.lock}, {@code lock} and a local copy of it
 */
record LockCall(Action action, String lock) {
    enum Action {
        TAKE,
        TRY,
        RELEASE
    }

    private static final List<String> LOCKS =
            List.of("java.util.concurrent.locks.Lock", "java.util.concurrent.locks.StampedLock");

    /** What the call or method reference does to a lock, if anything. */
    static @Nullable LockCall of(SourceFile file, Origins origins, Tree use) {
        if (!(use instanceof MethodInvocationTree || use instanceof MemberReferenceTree)) {
            return null;
        }
        Action action =
                switch (Syntax.lastName(use instanceof MethodInvocationTree call ? call.getMethodSelect() : use)) {
                    case "lock",
                            "lockInterruptibly",
                            "readLock",
                            "readLockInterruptibly",
                            "writeLock",
                            "writeLockInterruptibly" -> Action.TAKE;
                    case "tryLock" -> Action.TRY;
                    case "unlock",
                            "unlockRead",
                            "unlockWrite",
                            "tryUnlockRead",
                            "tryUnlockWrite",
                            "tryConvertToOptimisticRead" -> Action.RELEASE;
                    default -> null;
                };
        if (action == null
                || !(file.element(use) instanceof ExecutableElement method)
                || !Functions.belongsTo(file, method, LOCKS)) {
            return null;
        }
        ExpressionTree receiver = Origins.receiver(use);
        return new LockCall(action, receiver == null ? "this" : name(origins, receiver));
    }

    static String name(Origins origins, ExpressionTree lock) {
        ExpressionTree value = origins.onlyValue(lock);
        // Two locals that `new` or a factory fills are two locks, however alike the expressions are.
        boolean isCopy = value instanceof IdentifierTree || value instanceof MemberSelectTree;
        return (value != null && isCopy ? value : lock).toString().replaceFirst("^this\\.", "");
    }
}
