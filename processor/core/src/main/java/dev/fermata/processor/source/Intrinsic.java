package dev.fermata.processor.source;

import com.sun.source.tree.MemberReferenceTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.Tree;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.Collectors;
import javax.lang.model.element.Element;

/** The library methods that mean something to the processor. */
public enum Intrinsic {
    AWAIT(Api.ASYNCIO, "await"),
    ASYNC(Api.ASYNCIO, "async"),
    RESULT(Api.ASYNCIO, "result"),
    DONE(Api.ASYNCIO, "done"),
    EMIT(Api.ASYNCIO, "emit"),
    END(Api.ASYNCIO, "end"),
    END_FLOW(Api.ASYNCIO, "endFlow"),
    AWAIT_EACH(Api.ASYNCIO, "awaitEach"),
    COMPLETED_FUTURE(Api.COMPLETABLE_FUTURE, "completedFuture"),
    COMPLETED_STAGE(Api.COMPLETABLE_FUTURE, "completedStage"),
    /** A call of an adapter's {@link Factory}. */
    FINISHED_VALUE("", ""),
    NONE("", "");

    private static final Map<String, Intrinsic> BY_NAME = Arrays.stream(values())
            .filter(intrinsic -> !intrinsic.owner.isEmpty())
            .collect(Collectors.toMap(Intrinsic::methodName, intrinsic -> intrinsic));

    private final String owner;
    private final String methodName;

    Intrinsic(String owner, String methodName) {
        this.owner = owner;
        this.methodName = methodName;
    }

    public String methodName() {
        return methodName;
    }

    /** Whether a call only works once the processor has rewritten it. */
    public boolean needsRewriting() {
        return suspends() || this == ASYNC;
    }

    /** Whether returning a call ends a stream. */
    public boolean endsStream() {
        return this == END || this == END_FLOW;
    }

    public boolean suspends() {
        return this == AWAIT || this == EMIT || this == AWAIT_EACH;
    }

    /** What the call or method reference resolves to, however it is spelled. An adapter's await or builder counts too. */
    public static Intrinsic of(SourceFile file, Tree tree) {
        Tree name = tree instanceof MethodInvocationTree call ? call.getMethodSelect() : tree;
        if (!(tree instanceof MethodInvocationTree || tree instanceof MemberReferenceTree)) {
            return NONE;
        }
        Intrinsic candidate = BY_NAME.getOrDefault(Syntax.lastName(name), NONE);
        Element method = file.element(tree);
        if (AwaitAdapter.marks(method)) {
            return AWAIT;
        } else if (Builder.marks(method)) {
            return ASYNC;
        }
        if (candidate != NONE && method != null && Api.isNamed(method.getEnclosingElement(), candidate.owner)) {
            return candidate;
        }
        return Factory.at(file, tree) != null ? FINISHED_VALUE : NONE;
    }
}
