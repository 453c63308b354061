package dev.fermata.processor.check;

import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.TreePath;
import dev.fermata.processor.source.Api;
import dev.fermata.processor.source.SourceFile;
import dev.fermata.processor.source.Syntax;
import java.util.Set;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.type.TypeKind;

/** Recognizes the calls that a test writes without wanting their work done. */
final class TestIdioms {
    private static final Set<String> MOCKITO_PROXIES = Set.of("verify", "when", "should", "given");

    /** By name, since every test library has some of these. If the call doesn't throw, the test says so itself. */
    private static final Set<String> EXPECT_A_THROW = Set.of(
            "assertThrows",
            "assertThrowsExactly",
            "expectThrows",
            "assertThatThrownBy",
            "thenThrownBy",
            "isThrownBy",
            "catchThrowable",
            "catchThrowableOfType",
            "catchException");

    private final SourceFile file;
    private final Origins origins;

    TestIdioms(SourceFile file, Origins origins) {
        this.file = file;
        this.origins = origins;
    }

    /** Whether the call or method reference only tells Mockito which call to verify or stub. */
    boolean isOnProxy(Tree use) {
        ExpressionTree receiver = Origins.receiver(use);
        return receiver != null && origins.any(receiver, this::isProxy);
    }

    private boolean isProxy(ExpressionTree tree) {
        return tree instanceof MethodInvocationTree call
                && MOCKITO_PROXIES.contains(Syntax.lastName(call.getMethodSelect()))
                && file.element(call) instanceof ExecutableElement method
                && method.getReturnType().getKind() == TypeKind.TYPEVAR
                && Functions.owner(method).getQualifiedName().toString().startsWith("org.mockito.");
    }

    /** Whether the lambda or method reference names a call of a mocked static method. */
    boolean describesStaticCall(Tree function) {
        return Api.is(file.type(function), "org.mockito.MockedStatic.Verification");
    }

    /** Whether the lambda or method reference is expected to throw before it gives anything. */
    boolean mustThrow(TreePath function) {
        ExecutableElement taker = Functions.taker(file, function);
        return taker != null && EXPECT_A_THROW.contains(taker.getSimpleName().toString());
    }
}
