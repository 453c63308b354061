package dev.fermata.internal.monitor;

import dev.fermata.Loop;
import java.lang.management.ManagementFactory;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import javax.management.AttributeList;
import javax.management.AttributeNotFoundException;
import javax.management.DynamicMBean;
import javax.management.InstanceAlreadyExistsException;
import javax.management.JMException;
import javax.management.MBeanInfo;
import javax.management.MBeanOperationInfo;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import javax.management.ReflectionException;

/** The methods of the {@link DynamicMBean} that gives the task dump. */
final class DumpBean implements InvocationHandler {
    private static final String OPERATION = "dumpTasks";
    private static final DumpBean INSTANCE = new DumpBean();

    private DumpBean() {}

    /** Each copy of Fermata in the JVM takes the lowest number that is free. */
    static void register() throws JMException, ReflectiveOperationException {
        Method invoke = InvocationHandler.class.getMethod("invoke", Object.class, Method.class, Object[].class);
        Object bean = Proxy.newProxyInstance(
                ClassLoader.getPlatformClassLoader(),
                new Class<?>[] {DynamicMBean.class},
                JdkOnlyCallbacks.weakly(InvocationHandler.class, invoke, INSTANCE));
        MBeanServer server = ManagementFactory.getPlatformMBeanServer();
        for (int copy = 1; ; copy++) {
            ObjectName name = new ObjectName("dev.fermata:type=Tasks,copy=" + copy);
            try {
                server.registerMBean(bean, name);
                JdkOnlyCallbacks.whenUnloaded(
                        MBeanServer.class.getMethod("unregisterMBean", ObjectName.class), server, name);
                return;
            } catch (InstanceAlreadyExistsException taken) {
                // Another class loader has that one.
            }
        }
    }

    @Override
    public Object invoke(Object bean, Method method, Object[] arguments) throws Exception {
        return switch (method.getName()) {
            case "invoke" -> operate((String) arguments[0]);
            case "getMBeanInfo" -> info();
            case "getAttributes", "setAttributes" -> new AttributeList();
            case "getAttribute", "setAttribute" -> throw new AttributeNotFoundException("It has no attributes");
            default -> method.invoke(this, arguments);
        };
    }

    private static String operate(String name) throws ReflectionException {
        if (!OPERATION.equals(name)) {
            throw new ReflectionException(new NoSuchMethodException(name), "Its one operation is " + OPERATION);
        }
        return Loop.dumpAll();
    }

    private static MBeanInfo info() {
        MBeanOperationInfo[] operations = {
            new MBeanOperationInfo(
                    OPERATION,
                    "Lists the tasks of each loop, and where they wait",
                    null,
                    String.class.getName(),
                    MBeanOperationInfo.INFO)
        };
        String description = "The tasks of the Fermata in " + Loop.class.getClassLoader();
        return new MBeanInfo(Loop.class.getName(), description, null, null, operations, null);
    }
}
