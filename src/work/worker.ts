// The entry of a worker thread.
import { serveTasks } from "./serve.js";

serveTasks();
