export const historyRequests = {};
